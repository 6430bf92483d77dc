# The data are the replicators' own, from github.com/psych251/tarampi2016_rescue, and are not part of this project.
format: 1
title: Reanalysis of a replication of Tarampi and colleagues (2016)
authors: [The repcoder project]
notice: A benchmark. The plan was written after the data were public, and its sampling and support are nominal.

design:
  outcome: Correct answers on the road-map test (higher is better)
  factors:
    gender: [F, M]
    condition: [social, spatial]

original:
  year: 2016
  study: 1
  descriptives:
    F_social: {mean: 11.59, sd: 5.29, n: 34}
    F_spatial: {mean: 7.69, sd: 3.8, n: 36}
    M_social: {mean: 14.06, sd: 6.46, n: 32}
    M_spatial: {mean: 14.06, sd: 5.32, n: 33}

hypotheses:
  - name: H1
    kind: free
    formula: F_social > F_spatial
    support: 10
  - name: H2
    kind: free
    formula: F_social > F_spatial & F_social - F_spatial > M_social - M_spatial
    support: 10
  - name: H3
    kind: free
    formula: F_social > F_spatial & M_social = M_spatial
    support: 10
  - name: H4
    kind: free
    formula: 9.81 < F_social < 13.37 & 6.45 < F_spatial < 8.93 & 11.82 < M_social < 16.30 & 12.24 < M_spatial < 15.88
    support: 10
  - name: H5
    kind: free
    formula: 1.73 < F_social - F_spatial < 6.07 & -2.88 < M_social - M_spatial < 2.88
    support: 10

sampling:
  first_batch: 25

data:
  files: [data.csv]
  participant: workerid
  factors:
    gender:
      levels: {F: Female, M: Male}
  outcome: count(correct per person)
  exclude:
    - people: gender = "Other"
      reason: Neither gender of the design
    - people: >-
        workerid in [p011, p030, p044, p064, p067, p101, p105, p108, p117, p130, p134,
        p137, p164, p169, p175, p183, p185, p191, p214, p227, p263]
      reason: Failed the comprehension check
    - people: workerid in [p027, p090, p173]
      reason: Guessed the hypothesis
    - people: mean(correct where filled(stimulus) per person) <= 55%
      reason: Accuracy near chance
      if_missing: exclude

answers:
  data_status: seen
  effect: See the hypotheses.
  participants: Those of the published replication.
  procedure: That of the published replication.
