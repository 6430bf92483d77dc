#import "layout.typ": paper, references
#show: paper.with(
  title: "Does a Related Word Slow a Name That Is Ready to Be Spoken?",
  head: "Stand-in paper: delayed naming",
  notice: [*Stand-in.* This text was written for the repcoder project. It stands in for Experiment 1 of Janssen, Schirm,
    Mahon and Caramazza (2008), which cannot be shipped. The statistics are the published ones; the words are not those
    authors' and must not be cited as theirs.],
  abstract: [A picture is named more slowly beside a word from its own category than beside an unrelated word. One
    account places the delay in the choice of the name, and another places it afterwards. Participants held a picture's
    name in readiness and spoke it when a word appeared. Related words still slowed them, although the frequency of the
    name no longer mattered.],
)

Asked to name a picture of a car, people take a little longer when the word _truck_ is printed on it than when the word
is _table_. This semantic interference is among the most reliable findings on speech production, and theories of how
speakers choose their words lean heavily on it.

On the usual account, words compete to be chosen. A related word is a stronger rival than an unrelated one, and the
contest takes longer to settle. On the other account there is no contest: the printed word reaches the point of being
spoken first, and has to be cleared away before the picture's name can follow.

The accounts part ways when the name is chosen in advance. Suppose that a speaker sees the picture, finds its name, and
waits for a signal. If interference arises while the name is being chosen, then related and unrelated words should lead
to equal naming times after the wait. If interference arises after the choice, then naming should be slower with related
words than with unrelated words even after the wait.

That argument needs evidence that the name really was ready. Rare names take longer to find than common ones, which
gives a check. We expected that naming times after the wait would be the same for names of high and of low frequency.

= Method

== Materials

The pictures showed everyday objects. Half had names of high frequency and half had names of low frequency. Each picture
was paired with a related word from its own category and with an unrelated word, which gave a design with two factors,
frequency and relatedness.

== Procedure

On each trial a picture appeared alone. After 1,000 ms a word was added, and this was the signal to say the name of the
picture as quickly as possible. Naming time was measured from the appearance of the word.

= Results

Naming times were submitted to an analysis of variance with frequency and relatedness as factors. In the analysis by
items, naming was slower with related words than with unrelated words, _F_\(1, 38) = 4.4, _MSE_ = 1,137.2, _p_ < .05.

There was no main effect of frequency on naming times, _F_ < 1, and no interaction between the two factors, _F_ < 1. No
means or standard deviations are given for the four cells.

= Discussion

The frequency of a name left no mark on the time to say it, which suggests that the name had been found before the
signal came. Related words slowed naming all the same. Interference that survives the choice of a word is hard to
explain by competition during that choice.

Part of this case rests on an effect that was not found, and a test that is not significant is weak evidence of absence.
A replication can weigh that absence directly, by stating it as a hypothesis in its own right.

#references[
  Janssen, N., Schirm, W., Mahon, B. Z., & Caramazza, A. (2008). Semantic interference in a delayed naming task: Evidence
  for the response exclusion hypothesis. _Journal of Experimental Psychology: Learning, Memory, and Cognition, 34_,
  249–256.
]
