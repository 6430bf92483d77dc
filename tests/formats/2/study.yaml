# A stored study of format 2. Never change this folder: every later release must open it.
format: 2
title: "Quiet rest and felt focus: A simulated replication"
authors: [The repcoder project]
notice: A stored study of format 2, for the tests. The original is invented, and all data are simulated.

original:
  title: A quiet break restores the feeling of being focused
  journal: An invented paper in the repcoder corpus

design:
  factors:
    condition: [rest, game]

claims:
  - name: focus
    design: {outcome: Felt focus, scale: [1, 7]}
    original:
      result: {test: t(58) = 2.36, page: 1}
      descriptives:
        rest: {mean: 4.81, sd: 1.02, n: 30, page: 1}
        game: {mean: 4.17, sd: 1.08, n: 30, page: 1}
    hypotheses:
      - {name: H1, kind: ordering, formula: rest > game, statements: [E1], support: 10}
      - {name: H2, formula: rest = game, support: 10}
    comparisons:
      - {hypotheses: [H1, H2], support: 5}
    data:
      recode:
        - {columns: focus4, to: "reverse(value, 1, 7)"}
      outcome: mean(focus1 to focus4)
  - name: time  # it adds its own outcome to the study's data plan
    design: {outcome: Seconds spent on the ratings}
    model: seconds ~ condition
    original:
      n: 60
      estimates:
        condition[game-rest]: b = -8.0, SE = 3.50
    hypotheses:
      - name: H3
        formula: condition[game-rest] < 0
        support: 10
        secondary: true

sampling:
  first_batch: 30

planning:
  simulations: 100

data:
  files: [data/simulated.csv]
  participant: id
  group: condition
  exclude:
    - people: attention = "fail"
      reason: Failed the attention check
    - people: id in ["sim107"]
      reason: Withdrew consent
    - people: seconds < 35
      reason: Too fast

answers:
  data_status: collected, not seen
  effect: After a tiring task, people who rested quietly felt more focused than people who played a game.
  participants: Adults are recruited online, and the survey assigns each to a condition at random.
  procedure: Participants proofread, rest or play, and then rate four statements.

report:
  reasons:
    data.exclude: Not foreseen.
