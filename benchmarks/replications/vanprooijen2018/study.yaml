# The data are the replicators' own, from github.com/psych251/vanprooijen2018, and are not part of this project.
format: 1
title: Reanalysis of a replication of van Prooijen, Douglas and De Inocencio (2018)
authors: [The repcoder project]
notice: A benchmark. The plan was written after the data were public, and its sampling and support are nominal.

design:
  outcome: Pattern perceived in coin tosses (higher is more pattern)
  scale: [1, 7]
  factors:
    condition: [high, low]

original:
  year: 2018
  study: 2
  descriptives:
    high: {mean: 4.03, sd: 1.64, n: 90.5}
    low: {mean: 3.32, sd: 1.71, n: 90.5}

hypotheses:
  - name: H1
    kind: free
    formula: high > low
    support: 10
  - name: H2
    kind: free
    formula: high > low + 0.38
    support: 10
  - name: H3
    kind: free
    formula: 3.69 < high < 4.37 & 2.97 < low < 3.67
    support: 10
  - name: H4
    kind: free
    formula: 0.22 < high - low < 1.20
    support: 10

sampling:
  first_batch: 111

data:
  files: [data.csv]
  participant: ResponseId
  group: condition
  outcome: Q52_1
  exclude:
    - people: Finished = false
      reason: Did not finish
    - people: StartDate < 2025-12-05
      reason: Preview or pilot

answers:
  data_status: seen
  effect: See the hypotheses.
  participants: Those of the published replication.
  procedure: That of the published replication.
