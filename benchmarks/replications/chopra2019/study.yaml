# The data are the replicators' own, from github.com/psych251/chopra2019, and are not part of this project.
format: 2
title: Reanalysis of a replication of Chopra and colleagues (2019)
authors: [The repcoder project]
notice: A benchmark. The plan was written after the data were public, and its sampling and support are nominal.

claims:
  - name: distance
    design: {outcome: Test items that teacher and student answered differently}
    model: {kind: correlation, variables: [hamming, explorer_accuracy]}
    original:
      result: {test: r = -0.75, page: 4}
      estimates:
        r: {n: 50, page: 4, note: "The paper prints no n for this correlation, which is taken to be over its 50 concepts."}
    hypotheses:
      - {name: H1, kind: ordering, formula: r < 0, support: 10}
  - name: learning
    design: {outcome: The student's share of correct answers}
    model: {kind: correlation, variables: [student_accuracy, explorer_accuracy]}
    original:
      result: {test: r = .88, page: 3}
      n: 50
    hypotheses:
      - {name: H2, kind: ordering, formula: r > 0, support: 10}
      - {name: H3, kind: minimal effect, formula: r > 0, support: 10}

sampling:
  first_batch: 39

data:
  files: [tests.csv]
  participant: [game_id, role]
  steps:
    - join:
        by: [game_id, round_num, rule_idx, stim_num]
        rows: role = "explorer"
        where: role = "student"
        prefix: student_
        unmatched: stop
  aggregate: [game_id, round_num]
  compute:
    hamming: count(predicted_label != student_predicted_label per unit)
    explorer_accuracy: mean(predicted_label = true_label per unit)
    student_accuracy: mean(student_predicted_label = true_label per unit)

answers:
  data_status: seen
  effect: See the hypotheses.
  participants: Those of the published replication.
  procedure: That of the published replication.
