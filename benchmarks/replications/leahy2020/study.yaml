# The data are the replicators' own, from github.com/psych251/leahy2020, and are not part of this project.
format: 2
title: Reanalysis of a replication of Leahy and colleagues (2020)
authors: [The repcoder project]
notice: A benchmark. The plan was written after the data were public, and its sampling and support are nominal.

design:
  outcome: Share of ideas that resemble the first one
  scale: [0, 1]
  factors:
    condition: [control, example]
    problem: [bike, cup]

hypotheses:
  - name: H1
    kind: free
    formula: control_bike + control_cup > example_bike + example_cup
    support: 10

sampling:
  first_batch: 7

data:
  files: [participants.csv, ratings.csv]
  participant: participant_id
  steps:
    - exclude: {people: completed = false, reason: Did not finish}
    - join:
        table: ratings
        by: participant_id
        where: filled(similar)
        take: {ratio: similar}
        several: mean
        unmatched: exclude
  outcome: ratio

answers:
  data_status: seen
  effect: See the hypotheses.
  participants: Those of the published replication.
  procedure: That of the published replication.
