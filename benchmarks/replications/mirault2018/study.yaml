# The data are the replicators' own, from github.com/psych251/mirault2018, and are not part of this project.
format: 2
title: Reanalysis of a replication of Mirault and colleagues (2018)
authors: [The repcoder project]
notice: A benchmark. The plan was written after the data were public, and its sampling and support are nominal.

design:
  factors:
    condition: [control, transword]
  within: [condition]

claims:
  - name: speed
    design: {outcome: Inverse response time on correct trials (higher is slower)}
    model: {formula: speed ~ condition + (1 | item_no) + (1 | uid), coding: treatment}
    hypotheses:
      - {name: H1, kind: free, formula: transword > control, support: 10}
    data:
      compute: {speed: -1000 / rt}
      exclude:
        - {trials: correct = false, reason: Errors}
  - name: errors
    design: {outcome: Whether the sequence was wrongly accepted}
    model: {formula: error ~ condition + (1 | item_no) + (1 | uid), family: binomial, coding: treatment}
    hypotheses:
      - {name: H2, kind: free, formula: transword > control, support: 10}
    data:
      compute: {error: correct = false}

sampling:
  first_batch: 24

data:
  files: [data/*.csv]
  participant: uid
  public_columns: [condition]
  exclude:
    - trials: not contains(stimulus, "<p class='stimulus'>")
      reason: Not a word sequence
      if_missing: exclude
    - {trials: trial_index <= 6, reason: Practice}
    - {people: mean(correct per person) < 50%, reason: Below chance}
    - {people: abs(z(mean(rt per person))) > 2.5, reason: Far slower or faster than the others}
    - {trials: condition = "gram", reason: Grammatical fillers}

answers:
  data_status: seen
  effect: See the hypotheses.
  participants: Those of the published replication.
  procedure: That of the published replication.
