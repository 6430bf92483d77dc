#import "layout.typ": paper, references
#show: paper.with(
  title: "Plotting Distant Points and Feeling Distant From Home",
  head: "Stand-in paper: spatial distance",
  notice: [*Stand-in.* This text was written for the repcoder project. It stands in for Study 4 of Williams and Bargh
    (2008), which cannot be shipped. The statistics are the published ones; the words are not those authors' and must
    not be cited as theirs.],
  abstract: [People speak of close friends and distant cousins, as if affection were measured with a ruler. This study
    asked whether a brief encounter with physical distance carries over to feelings about family and home. Participants
    marked two points on a grid, near together, at a middling distance or far apart, and then rated their bonds. Bonds
    were rated weakest after the points had been far apart.],
)

Long before children can talk about their feelings, they can tell whether a parent is within reach. Nearness means
food, warmth and safety, and its loss is among the first things that an infant protests. Adult language keeps a trace of
this history: we grow close, drift apart, and keep people at arm's length.

Such phrases may be mere ornament. They may also reveal how the ideas were built, with a concept that is learned early
and through the senses serving as the frame for one that is learned late and is more abstract. We argue that the sense
of physical distance is the frame on which the sense of emotional distance is built.

If the two still share that frame, a cue to one could stir the other, even when the cue has nothing to do with the
person who sees it. A pair of dots on graph paper is such a cue. It names no person and no place, and it gives no reason
to think of home.

The present study put this to a test with the most stable attachments that people have, those to their parents, their
brothers and sisters, and the town in which they grew up. We hypothesized that participants in the distance condition
would report weaker bonds to family and hometown than participants in the closeness condition. A third condition, with
points at a middling distance, lay between these two.

= Method

== Participants

Undergraduates took part, and each was assigned at random to one of three conditions, named closeness, intermediate
and distance. The original article does not give the size of each group, and so neither does this text.

== Materials and Procedure

Each participant was handed a coordinate plane and was asked to mark two given points on it. In the closeness
condition the points lay near one another. In the intermediate condition they were some way apart, and in the distance
condition they were far apart.

Participants then answered three questions, on the strength of their bond to their siblings, to their parents and to
their hometown. Each answer was given on a scale from 1 to 7, with higher numbers for a stronger bond. The three answers
were averaged to give one score.

= Results

An analysis of variance showed that the strength of the bonds to family and hometown differed between the three
conditions, _F_\(2, 81) = 4.97, _p_ = .01, η² = .11.

A linear contrast then compared the two outer conditions. Bonds were weaker in the distance condition (_M_ = 4.86) than
in the closeness condition (_M_ = 5.61), _t_\(81) = −2.86. As in the original article, no standard deviations are given,
and no mean for the intermediate condition.

= Discussion

Marking two points far apart was followed by lower ratings of bonds that had taken a lifetime to form. The result fits
the view that emotional distance borrows its shape from physical distance.

One study of modest size cannot settle the matter. The task was brief, the measure had three items, and the groups were
small enough for chance to play a large part. A direct replication with the same materials is the natural next step.

#references[
  Williams, L. E., & Bargh, J. A. (2008). Keeping one's distance: The influence of spatial distance cues on affect and
  evaluation. _Psychological Science, 19_, 302–308.
]
