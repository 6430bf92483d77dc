// The look of a journal article: a title block over two columns, with a running head.
#let paper(title: "", head: "", notice: [], abstract: [], body) = {
  set document(title: title, date: none)
  set page(
    paper: "a4",
    margin: (x: 2cm, y: 2.5cm),
    columns: 2,
    numbering: "1",
    header: text(size: 8pt)[#head #h(1fr) Not a published article],
  )
  set text(font: "Libertinus Serif", size: 10.5pt)
  set par(justify: true, first-line-indent: 1.2em, spacing: 0.65em)
  show heading: set block(above: 1.4em, below: 0.8em)
  show heading.where(level: 1): set text(size: 12pt)
  show heading.where(level: 2): set text(size: 10.5pt, style: "italic")
  place(top + center, float: true, scope: "parent", clearance: 2em, {
    par(justify: false, text(size: 19pt, weight: "bold", title))
    v(0.8em)
    block(stroke: 0.8pt, inset: 8pt, width: 100%, align(left, text(size: 9.5pt, notice)))
    v(0.8em)
    align(left, pad(x: 1.5cm, text(size: 9.5pt)[#par(strong[Abstract]) #par(first-line-indent: 0pt, abstract)]))
  })
  body
}

#let references(body) = {
  heading[References]
  set text(size: 9pt)
  set par(first-line-indent: 0pt, hanging-indent: 1.2em)
  body
}
