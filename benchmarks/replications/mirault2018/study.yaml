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
    original:
      result: {test: "b = 0.03, SE = 0.00, t = 8.57", page: 6}
      n: 94
      same_units: true
    hypotheses:
      - {name: H1, kind: ordering, formula: transword > control, support: 10}
      - {name: H1 size, kind: minimal effect, formula: "condition[transword-control] > 0", support: 10}
    planning:
      sd: 0.16
      trials: 80
      random:
        uid: {sds: {Intercept: 0.15}}
        item_no: {groups: 160, sds: {Intercept: 0.07}}
    data:
      compute: {speed: -1000 / rt}
      exclude:
        - {trials: correct = false, reason: Errors}
  - name: errors
    design: {outcome: Whether the sequence was wrongly accepted}
    model: {formula: error ~ condition + (1 | item_no) + (1 | uid), family: binomial, coding: treatment}
    original:
      result: {test: "b = 1.77, SE = 0.11, z = 15.30", page: 6, confirmed: true}
      n: 94
      same_units: true
    hypotheses:
      - {name: H2, kind: ordering, formula: transword > control, support: 10}
      - {name: H2 size, kind: intervals, support: 10}
    planning:
      estimates: {Intercept: -4.5}
      trials: 80
      random:
        uid: {sds: {Intercept: 1.4}}
        item_no: {groups: 160, sds: {Intercept: 1.1}}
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
