#import "layout.typ": paper
#show: paper.with(
  title: "A Photograph Makes a Recipe Look Easier",
  head: "Invented paper: recipes",
  notice: [*Invented.* This text was written for the repcoder project. The study never took place, and every number in it
    is made up. It serves as the original for a worked example with simulated data.],
  abstract: [People choose what to cook by how hard it looks. Participants read recipes, half of them beside a photograph
    of the finished dish, and rated how easy each would be to make. Recipes with a photograph seemed easier, and so did
    all recipes to people who had cooked for longer.],
)

A photograph of a finished dish shows none of the work that went into it. Yet it lets the reader picture the result
without effort, and that ease may be mistaken for ease of cooking. We predicted that recipes would be rated as easier
in the photo layout than in the plain layout.

Practice should matter as well, because a practised cook has met most steps before. We expected that years of cooking
would correlate positively with rated ease.

= Method

== Participants

Forty-eight adults took part. Each reported for how many years they had cooked regularly.

== Procedure

Everyone read the same 24 recipes, twelve with a photograph and twelve without. Which recipes had one was
counterbalanced. After each recipe, participants rated how easy it would be to make, from 0 to 100.

#colbreak()

= Results

We fitted a linear mixed model with random intercepts and slopes of layout for participants and for recipes. Recipes
were rated as easier in the photo layout than in the plain layout, _b_ = 4.10, _SE_ = 1.10, _t_\(26) = 3.73,
_p_ < .001.

Participants with more years of cooking gave higher mean ratings of ease, _r_\(46) = .41, _p_ = .004.

= Discussion

A picture of the result made the same instructions seem easier to follow. Nobody cooked the dishes, so we do not know
whether the impression survives the attempt.
