# One coder's decisions. E1, E2, ... may state an expectation; T1, T2, ... may report a test.
# Write "decision: accept" or "decision: reject". Link an accepted expectation to the accepted
# reports that test it, as in "tested_by: [T2, T3]". To add a sentence, copy an entry and
# give it a new number. `repcoder code` does all of this on the paper's own pages.

E1:
  kind: expectation
  page: 1
  quote: If interference arises while the name is being chosen, then related and unrelated words should lead to equal naming times after the wait.
  rule: if-then
  decision: accept
  tested_by: [T1]

E2:
  kind: expectation
  page: 1
  quote: If interference arises after the choice, then naming should be slower with related words than with unrelated words even after the wait.
  rule: if-then
  decision: accept
  tested_by: [T1]

E3:
  kind: expectation
  page: 1
  quote: We expected that naming times after the wait would be the same for names of high and of low frequency.
  rule: we-predict
  decision: accept
  tested_by: [T2]

T1:
  kind: test
  page: 1
  quote: In the analysis by items, naming was slower with related words than with unrelated words, F(1, 38) = 4.4, MSE = 1,137.2, p < .05.
  rule: test-statistic
  decision: accept

T2:
  kind: test
  page: 1
  quote: There was no main effect of frequency on naming times, F < 1, and no interaction between the two factors, F < 1.
  rule: bare-statistic
  decision: accept
