# The data are the replicators' own, from github.com/psych251/Todd2016, and are not part of this project.
format: 1
title: Reanalysis of a replication of Todd and colleagues (2016)
authors: [The repcoder project]
notice: A benchmark. The plan was written after the data were public, and its sampling and support are nominal.

design:
  outcome: Percentage of errors (higher is worse)
  scale: [0, 100]
  factors:
    prime: [Black, White]
    word: [threat, safe]
  within: [prime, word]

original:
  year: 2016
  study: 3
  descriptives:
    Black_threat: {mean: 30.45, n: 62}
    White_threat: {mean: 35.7, n: 62}
    Black_safe: {mean: 32.9, n: 62}
    White_safe: {mean: 29.4, n: 62}

hypotheses:
  - name: H1
    kind: free
    formula: White_threat > Black_threat & Black_safe > White_safe
    support: 10
  - name: H2
    kind: free
    formula: White_threat - Black_threat > White_safe - Black_safe
    support: 10
  - name: H3
    kind: free
    formula: 3.40 < White_threat - Black_threat < 7.10 & 1.55 < Black_safe - White_safe < 5.45
    support: 10

sampling:
  first_batch: 14

data:
  files: [data.csv]
  participant: workerid
  factors:
    prime:
      column: left(raceStim, 1)
      levels: {Black: b, White: w}
    word:
      levels: {threat: threatening}
  outcome: 100 * (1 - correct)
  trials: mean
  exclude:
    - people: Ethnicity != 1
      reason: Not White
    - trials: responded = 0
      reason: No response in time
    - people: mean(correct per person) < 50%
      reason: More errors than correct answers

answers:
  data_status: seen
  effect: See the hypotheses.
  participants: Those of the published replication.
  procedure: That of the published replication.
