# One coder's decisions. E1, E2, ... may state an expectation; T1, T2, ... may report a test.
# Write "decision: accept" or "decision: reject". Link an accepted expectation to the accepted
# reports that test it, as in "tested_by: [T2, T3]". To add a sentence, copy an entry and
# give it a new number. `repcoder code` does all of this on the paper's own pages.

E1:
  kind: expectation
  page: 1
  quote: We argue that the sense of physical distance is the frame on which the sense of emotional distance is built.
  rule: we-reason
  decision: accept
  tested_by: []

E2:
  kind: expectation
  page: 1
  quote: We hypothesized that participants in the distance condition would report weaker bonds to family and hometown than participants in the closeness condition.
  rule: we-predict
  decision: accept
  tested_by: [T1, T2]

T1:
  kind: test
  page: 1
  quote: An analysis of variance showed that the strength of the bonds to family and hometown differed between the three conditions, F(2, 81) = 4.97, p = .01, η² = .11.
  rule: test-statistic
  decision: accept

T2:
  kind: test
  page: 1
  quote: Bonds were weaker in the distance condition (M = 4.86) than in the closeness condition (M = 5.61), t(81) = −2.86.
  rule: test-statistic
  decision: accept
