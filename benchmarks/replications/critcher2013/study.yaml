# The data are the replicators' own, from github.com/ucsd-psych201a/critcher2013_1, and are not part of this project.
format: 1
title: Reanalysis of a replication of Critcher and colleagues (2013)
authors: [The repcoder project]
notice: A benchmark. The plan was written after the data were public, and its sampling and support are nominal.

design:
  outcome: Moral evaluation (higher is more positive)
  scale: [1, 7]
  factors:
    decision: [immoral, moral]
    speed: [quick, slow]
  within: [speed]

original:
  year: 2013
  study: 1
  descriptives:
    immoral_quick: {mean: 3.31, n: 55}
    immoral_slow: {mean: 4.53, n: 55}
    moral_quick: {mean: 5.76, n: 64}
    moral_slow: {mean: 4.64, n: 64}

hypotheses:
  - name: H1
    kind: free
    formula: immoral_quick < immoral_slow & moral_quick > moral_slow
    support: 10
  - name: H2
    kind: free
    formula: 0.93 < immoral_slow - immoral_quick < 1.51 & 0.84 < moral_quick - moral_slow < 1.40
    support: 10

sampling:
  first_batch: 135

data:
  files: [data.csv]
  site: group
  recode:
    - columns: Justin_Q1 to Justin_Q4, Nate_Q1 to Nate_Q4
      where: group = 1
      to: first(value, 0) + 1
      reason: Team 1 stored 0 to 6, and its zeros were deleted
  factors:
    decision: condition
  outcome:
    quick: mean(Justin_Q2 to Justin_Q4)
    slow: mean(Nate_Q2 to Nate_Q4)
  exclude:
    - people: Justin_Q1 <= Nate_Q1
      reason: Did not see the quick decision as quicker

answers:
  data_status: seen
  effect: See the hypotheses.
  participants: Those of the published replication.
  procedure: That of the published replication.
