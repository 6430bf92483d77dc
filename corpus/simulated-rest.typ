#import "layout.typ": paper
#show: paper.with(
  title: "A Quiet Break Restores the Feeling of Being Focused",
  head: "Invented paper: quiet rest",
  notice: [*Invented.* This text was written for the repcoder project. The study never took place, and every number in it
    is made up. It serves as the original for a worked example with simulated data.],
  abstract: [Many people fill a short break with a game on their phone. We compared such a break with one spent sitting
    quietly. After a tiring proofreading task, participants rested or played for five minutes and then rated how focused
    they felt. Those who had rested felt more focused.],
)

Attention fades over a long and dull task, and a break helps to bring it back. It is less clear that every break helps
equally. A game is a welcome change, but it makes demands of its own: the player has to watch, decide and respond
without pause.

Sitting quietly makes no such demands. If a break works by giving attention time off, what matters is how little the
break asks, and not how pleasant it is. We predicted that participants in the rest condition would feel more focused
than participants in the game condition.

= Method

== Participants

Sixty adults took part, 30 in each of two conditions, to which they were assigned at random.

== Procedure

Everyone proofread a dense text for twenty minutes. In the rest condition, participants then sat for five minutes with
nothing to do. In the game condition they spent those minutes on a puzzle game.

Afterwards, they rated four statements about their present state on a scale from 1 to 7. Three statements described
being focused and one described a wandering mind. That one was reversed, and the four were averaged.

#colbreak()

= Results

We compared the two conditions with an independent-samples test. Participants felt more focused in the rest condition
(_M_ = 4.81, _SD_ = 1.02) than in the game condition (_M_ = 4.17, _SD_ = 1.08), _t_\(58) = 2.36, _p_ = .022, _d_ = 0.61.

Enjoyment of the break did not differ between the conditions, _t_\(58) = −1.10, _p_ = .276.

= Discussion

A quiet break left people feeling more focused than a game did. The measure was a self-report and the sample was small,
so the size of the difference is uncertain.
