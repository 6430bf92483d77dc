# One coder's decisions. E1, E2, ... may state an expectation; T1, T2, ... may report a test.
# Write "decision: accept" or "decision: reject". Link an accepted expectation to the accepted
# reports that test it, as in "tested_by: [T2, T3]". To add a sentence, copy an entry and
# give it a new number. `repcoder code` does all of this on the paper's own pages.

E1:
  kind: expectation
  page: 1
  quote: We predicted that recipes would be rated as easier in the photo layout than in the plain layout.
  rule: we-predict
  decision: accept
  tested_by: [T1]

E2:
  kind: expectation
  page: 1
  quote: Practice should matter as well, because a practised cook has met most steps before.
  rule: should
  decision: reject

E3:
  kind: expectation
  page: 1
  quote: We expected that years of cooking would correlate positively with rated ease.
  rule: we-predict
  decision: accept
  tested_by: [T2]

T1:
  kind: test
  page: 1
  quote: Recipes were rated as easier in the photo layout than in the plain layout, b = 4.10, SE = 1.10, t(26) = 3.73, p < .001.
  rule: test-statistic
  decision: accept

T2:
  kind: test
  page: 1
  quote: Participants with more years of cooking gave higher mean ratings of ease, r(46) = .41, p = .004.
  rule: test-statistic
  decision: accept
