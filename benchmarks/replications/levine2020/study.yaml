# The data are the replicators' own, from github.com/psych251/levine2020, and are not part of this project.
format: 2
title: Reanalysis of a replication of Levine and colleagues (2020)
authors: [The repcoder project]
notice: A benchmark. The plan was written after the data were public, and its sampling and support are nominal.

design:
  outcome: Whether the act was called acceptable
  factors:
    condition: [low, high]

model: counts

original:
  study: 2a
  result: {test: "χ²(1) = 62.0, V = 0.32", page: 5}
  n: 608
  descriptives:
    low: {percent: 76, page: 5}
    high: {percent: 44, page: 5}

hypotheses:
  - {name: H1, kind: ordering, formula: low > high, support: 10}
  - {name: H2, kind: difference intervals, support: 10}

sampling:
  first_batch: 25

data:
  files: [data/*.csv]
  participant: row
  public_columns: [exclude1]
  outcome: acceptability = "Yes"
  exclude:
    - people: (condition = "high" and exclude1 not in [19, 20]) or (condition = "low" and exclude1 not in [0])
      reason: Failed the first comprehension question
      if_missing: exclude
    - people: exclude2 not in [19, 20, 21]
      reason: Failed the second
      if_missing: exclude
    - people: exclude3 not in [0]
      reason: Failed the third
      if_missing: exclude
    - people: not starts_with(exclude4, "It will not make a difference")
      reason: Failed the fourth
      if_missing: exclude

answers:
  data_status: seen
  effect: See the hypotheses.
  participants: Those of the published replication.
  procedure: That of the published replication.
