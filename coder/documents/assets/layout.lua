-- Gives the templates' doc-* classes their look in Typst and Word. HTML has its style sheet.

local WORD_STYLES = {
  ["doc-title"] = "Title",
  ["doc-byline"] = "Author",
  ["doc-notice"] = "Notice",
  ["doc-caption"] = "Caption",
  ["doc-note"] = "Note",
  ["doc-formula"] = "Formula",
  ["doc-references"] = "Bibliography",
  ["doc-gap"] = "Gap",
}

local function layout(element, raw)
  local class = element.classes[1]
  if not class or not class:match("^doc%-") then return nil end
  if FORMAT == "typst" then
    local content = element.content
    content:insert(1, raw("typst", "#" .. class .. "["))
    content:insert(raw("typst", "];"))
    return content
  end
  if FORMAT == "docx" then
    element.attributes["custom-style"] = WORD_STYLES[class]
    return element
  end
end

function Div(div) return layout(div, pandoc.RawBlock) end

function Span(span)
  if span.classes[1] == "doc-subscript" then return pandoc.Subscript(span.content) end
  return layout(span, pandoc.RawInline)
end

-- Typst would read a table cell that starts with "- " as a list, and "--" as a dash.
if FORMAT == "typst" then
  function Plain(plain)
    plain.content:insert(1, pandoc.RawInline("typst", "#[];"))
    return plain
  end

  -- Quarto carries alt text over by itself, and would expand a shortcode in this attribute.
  function Image(image)
    if not quarto then image.attributes.alt = pandoc.utils.stringify(image.caption) end
    return image
  end

  function Str(word)
    if word.text:match("%-[%-?]") or word.text:match("%.%.%.") then
      return pandoc.RawInline("typst", '#"' .. word.text:gsub('[\\"]', "\\%0") .. '";')
    end
  end
end
