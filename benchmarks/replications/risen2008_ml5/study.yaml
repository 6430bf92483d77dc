# The data are the replicators' own, from github.com/mayamathur/ML5_risen_gilovich, and are not part of this project.
format: 1
title: Reanalysis of a replication of Risen and Gilovich (2008)
authors: [The repcoder project]
notice: A benchmark. The plan was written after the data were public, and its sampling and support are nominal.

design:
  outcome: Judged likelihood of a bad outcome (higher is more likely)
  factors:
    load: [noload, load]
    reading: [read, tempt]

original:
  year: 2008
  study: 6
  descriptives:
    noload_read: {mean: 1.9, sd: 1.42, n: 30}
    noload_tempt: {mean: 2.93, sd: 2.16, n: 30}
    load_read: {mean: 2.7, sd: 2.17, n: 30}
    load_tempt: {mean: 5.27, sd: 2.36, n: 30}

hypotheses:
  - name: H1
    kind: free
    formula: noload_tempt > noload_read & load_tempt - load_read > noload_tempt - noload_read
    support: 10
  - name: H2
    kind: free
    formula: noload_tempt + load_tempt > noload_read + load_read
    support: 10
  - name: H3
    kind: free
    formula: 0.10 < noload_tempt - noload_read < 1.96 & 1.42 < load_tempt - load_read < 3.72
    support: 10

sampling:
  first_batch: 174

data:
  files: [data.csv]
  participant: id
  site: site
  factors:
    load:
      levels: {noload: 0, load: 1}
    reading:
      column: had.read
      levels: {read: 1, tempt: 0}
  outcome: lkl
  exclude:
    - people: group != "b.similar"
      reason: Not a site of the primary analysis

answers:
  data_status: seen
  effect: See the hypotheses.
  participants: Those of the published replication.
  procedure: That of the published replication.
