# The rules that flag sentences. docs/scanning.md explains the format.

words:
  we: we i
  our: our my
  predict: >-
    predict predicts predicted predicting hypothesi* expect expects expected expecting anticipate anticipates
    anticipated
  reason: >-
    reason reasoned propose proposed posit posited postulate postulated argue contend suggest suspect suspected
    speculate speculated theorize theorized theorise theorised conjecture conjectured surmise surmised believe
    believed think thought assume assumed
  hypothesis: hypothesis hypotheses prediction predictions expectation conjecture proposition
  theory: >-
    account accounts theory theories model models view views perspective framework explanation explanations
    interpretation hypothesis hypotheses logic reasoning idea notion proposal possibility approach mechanism
  should: should ought
  will: will would
  may: may might could
  test: >-
    test tests tested testing examine examines examined examining investigate investigates investigated
    investigating explore explores explored assess assessed evaluate evaluated determine ask asked see
  study: study studies experiment experiments research article paper work investigation
  more: >-
    more less fewer greater higher lower larger smaller bigger stronger weaker faster slower quicker better worse
    poorer longer shorter easier harder steeper highest lowest greatest largest smallest strongest weakest fastest
    slowest most least positively negatively positive negative equal equally similar same different differently
    than superior
  change: >-
    increas* decreas* reduc* enhanc* improv* impair* facilitat* attenuat* diminish* eliminat* amplif* weaken*
    strengthen* boost* disrupt* interfer* revers* disappear* emerge differ vary depend moderat* mediat* correlat*
    associated related affect influence lead produce elicit benefit outperform exceed interact* promote
    undermine inhibit
  observe: observe observed find found see seen show exhibit obtain obtained display demonstrate reveal occur yield
  found: found showed shown demonstrated revealed reported observed indicated documented confirmed
  procedure: >-
    instructed told informed instructions instruction read press pressed click paid receive asked imagine believe
  fulfilled: predicted expected hypothesized hypothesised anticipated
  operator: = < > ≤ ≥

rules:
  # The authors say what they expect.
  - id: we-predict
    score: 0.9
    patterns: ["@we ~3 @predict", "led|leads|lead us to @predict", "one|you @will|@may|@should ~1 @predict"]
  - id: it-was-predicted
    score: 0.8
    patterns:
      - it ~3 @fulfilled|proposed|reasoned that
      - is|are|was|were|be ~2 @fulfilled to
      - "@will|@should|@may ~1 be @fulfilled"
  - id: our-hypothesis
    score: 0.7
    patterns:
      - "@hypothesis ~5 is|was|are|were|states|stated|holds ~1 that|:"
      - "@hypothesis that"
      - "@our|following ~2 @hypothesis ... @will|@should"
  - id: numbered-hypothesis
    score: 0.85
    patterns:
      - "^ ~2 hypothesis|prediction|h <number>|1*|2*|3*|4*|5*|6* ~1 :|.|)"
      - "^ ~1 h0|h1*|h2*|h3*|h4*|h5*|h6*|h7*|h8*|h9*"
      - "( hypothesis|prediction <number>|1*|2*|3*|4*|5*|6* )"
      - "( h1*|h2*|h3*|h4*|h5*|h6*|h7*|h8*|h9* )"
  - id: we-reason
    score: 0.6
    patterns: ["@we ~3 @reason that|,"]

  # A theory or a condition implies an outcome.
  - id: theory-predicts
    score: 0.65
    patterns: ["@theory ~6 predict|predicts|predicted", "predict|predicts that"]
  - id: if-then
    score: 0.65
    patterns: ["if ... @should|@will", "@should|would ... if", "to the extent that ... @should|@will|@may"]
  - id: on-this-account
    score: 0.55
    patterns: ["according|on|under|by|from ~4 @theory ... @should|@will|@may", "@theory ~3 suggest*|impl* ... @should|@will|@may"]
  - id: should
    score: 0.45
    patterns: ["@should"]
    where: [introduction, after-expectation]
  - id: should-differ
    score: 0.45
    patterns: ["@should ... @more|@change|@observe"]
  - id: will-differ
    score: 0.35
    patterns: ["@will ... @more|@change|@observe"]
  - id: may-differ
    score: 0.25
    patterns: ["@may ... @more|@change"]
  - id: possibility
    score: 0.45
    patterns: ["possibility|alternative ~3 is|was that", "it is ~1 possible|plausible|conceivable that", "alternatively ... @may|@will|@should"]
    where: [introduction]
  - id: tested-whether
    score: 0.3
    patterns: ["@test ~4 whether|if", "@test ~2 @hypothesis|idea|possibility|notion"]
    where: [introduction]
  - id: lead-in
    score: 0.25
    patterns: ["@should|@will|@may|whether|@predict"]
    where: [lead-in]
  - id: continues-expectation
    score: 0.3
    patterns: ["@should|@will|@may|@predict"]
    where: [after-expectation, before-expectation]
  - id: under-hypotheses
    score: 0.35
    patterns: ["@should|@will|@may|@more|@change"]
    heading: ["@hypothesis"]
    where: [introduction, methods]

  # What makes a sentence less likely to be an expectation.
  - id: as-predicted
    factor: 0.3
    patterns:
      - as ~3 @fulfilled|predict|expect
      - consistent|line|accord|accordance|keeping with ~3 @hypothesis|expectations
      - contrary|counter to ~3 @hypothesis|expectations
      - "^ supporting|confirming"
  - id: reports-a-result
    factor: 0.3
    patterns: [<statistic>, p @operator]
  - id: others-findings
    factor: 0.6
    patterns: ["@found that ... <citation>", "<citation> ~2 @found|@fulfilled|argued|proposed|suggested"]
  - id: procedure
    factor: 0.4
    patterns: ["were|was ~2 @procedure", "you|your"]
    unless: ["@we ~3 @predict"]
  - id: note-that
    factor: 0.3
    patterns: ["@should ~2 noted|note|emphasized|stressed|mentioned|addressed"]
  - id: in-discussion
    factor: 0.3
    where: [discussion, other]
  - id: in-abstract
    factor: 0.4
    where: [abstract]

  # Tests.
  - id: test-statistic
    flag: test
    score: 0.98
    patterns: [<statistic>]
  - id: p-value
    flag: test
    score: 0.85
    patterns: ["p|ps @operator ~1 <number>"]
  - id: bayes-factor
    flag: test
    score: 0.8
    patterns: ["bf|bfs|bf10|bf01 ~1 @operator", "bayes factor|factors ~2 <number>"]
  - id: bare-statistic
    flag: test
    score: 0.7
    patterns: ["f|fs|ts <|> ~1 <number>"]
  - id: significance-in-words
    flag: test
    score: 0.45
    patterns: ["was|were|not|no|reached|approached ~2 significant|significance|reliable|nonsignificant"]
    where: [results]
