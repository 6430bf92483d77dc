# The data are the replicators' own, from github.com/psych251/stephens2012, and are not part of this project.
format: 2
title: Reanalysis of a replication of Stephens and colleagues (2012)
authors: [The repcoder project]
notice: A benchmark. The plan was written after the data were public, and its sampling and support are nominal.

claims:
  - name: anagrams
    design: {outcome: Anagrams solved (0 to 20)}
    model: anagrams_solved ~ class_c * cond_c + race_white + hs_gpa
    original:
      result: {test: "F(1, 82) = 4.7", effect: "class_c:cond_c > 0"}
      estimates:
        class_c:cond_c: {b: 2.8, from_figure: true}
      n: 88
    hypotheses:
      - {name: H1, kind: free, formula: "class_c:cond_c > 0", support: 10}
  - name: check
    design: {outcome: How much the university seems to expect working together (1 to 7)}
    model: mc_work_together ~ interdependent
    original:
      result: {test: t(86) = 2.2}
      estimates:
        interdependent: {b: 0.5}
    hypotheses:
      - {name: H2, kind: free, formula: interdependent > 0, support: 10}

sampling:
  first_batch: 19

data:
  files: [participants.csv, trials.csv]
  participant: participant_id
  public_columns: [race, condition]
  steps:
    - join:
        table: trials
        by: participant_id
        take:
          hs_gpa: response.hs_gpa
          race: response.race
          mc_work_together: response.mc_work_together
          consented: consented
          debriefs: count(task = "debrief" per unit)
  compute:
    class_c: if(first_gen, 0.5, -0.5)
    cond_c: if(condition = "interdependent", 0.5, -0.5)
    interdependent: condition = "interdependent"
    race_white: has(race, "white")
  exclude:
    - {people: consented = false, reason: No consent, if_missing: exclude}
    - {people: eligible = false, reason: Not eligible, if_missing: exclude}
    - {people: debriefs = 0, reason: Did not finish}
    - people: missing(first_gen) or missing(race) or missing(hs_gpa)
      reason: Lacks a covariate

answers:
  data_status: seen
  effect: See the hypotheses.
  participants: Those of the published replication.
  procedure: That of the published replication.
