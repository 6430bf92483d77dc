"""An invented paper of two studies, on one page."""

UNFLAGGED = [
    "The kettle stood by the window",
    "Cups were white and plain",
    "A clock hung above the door",
    "Nobody spoke during the break",
    "The room smelled of toast",
    "Chairs faced the garden",
    "One's own mug was forbidden",
    "Biscuits were sugar-free",
]
TWO_STUDIES = f"""
#set page(height: 24cm, margin: 1.5cm)
#set text(10pt)
#text(18pt)[*Tea and Calm in Two Invented Studies*]

Hot drinks are part of many working days. We predicted that people who drink tea would feel calmer than people who
drink water.

= Study 1

== Method

Forty adults took part, 20 in each of two conditions. {". ".join(UNFLAGGED)}.

== Results

Participants felt calmer in the tea condition (_M_ = 5.50, _SD_ = 1.10) than in the water condition (_M_ = 4.60,
_SD_ = 1.20), _t_\\(38) = 2.47, _p_ = .018.

Participants felt warmer in the tea condition (_M_ = 6.10, _SD_ = 1.00) than in the water condition (_M_ = 5.20,
_SD_ = 1.00), _t_\\(38) = 2.85, _p_ = .007.

= Study 2

We expected that people who drink cocoa would sleep longer than people who drink milk.

== Method

Sixty adults took part, 30 in each of two conditions.

== Results

Participants slept longer in the cocoa condition (_M_ = 7.90, _SD_ = 0.80) than in the milk condition (_M_ = 7.30,
_SD_ = 0.90), _t_\\(58) = 2.73, _p_ = .008.

= General Discussion

Warm drinks seem to help.
"""
