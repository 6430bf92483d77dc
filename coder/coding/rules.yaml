# The rules that flag sentences. docs/scanning.md explains the format.

words:
  we: we i
  predict: >-
    predict predicts predicted predicting hypothesiz* hypothesise hypothesises hypothesised hypothesising expect
    expects expected expecting anticipate anticipates anticipated
  predicted: predicted expected hypothesized hypothesised anticipated
  reason: >-
    reason reasoned propose proposed posit posited postulate postulated argue contend suggest suspect suspected
    speculate speculated theorize theorized theorise theorised conjecture conjectured surmise surmised suppose
    supposed assume assumed believe believed thought submit hoped
  holds: >-
    holds posits posited proposes proposed asserts states stated claims assumes assume suggests suggest implies imply
    argues maintains postulates entails
  hypothesis: hypothesis hypotheses prediction predictions expectation conjecture proposition
  theory: >-
    account accounts theory theories model models view views perspective framework explanation explanations
    interpretation hypothesis hypotheses logic reasoning idea notion proposal possibility assumption argument
  label: <number> 1* 2* 3* 4* 5* 6* 7* 8* 9* one two three four i ii iii iv
  h: h0* h1* h2* h3* h4* h5* h6* h7* h8* h9*
  should: should ought
  will: will would
  may: may might could
  modal: should ought will would may might could
  test: >-
    test tests tested testing examine examines examined examining investigate investigates investigated
    investigating explore explores explored assess assessed evaluate evaluated determine determined ask asked see
    discover establish
  aim: aim aims aimed goal goals purpose objective sought seek seeks designed question
  study: study studies experiment experiments research article paper work investigation
  more: >-
    more less fewer greater higher lower larger smaller bigger stronger weaker faster slower quicker better worse
    poorer longer shorter easier harder steeper highest lowest greatest largest smallest strongest weakest fastest
    slowest best least positively negatively inversely positive negative equal equally similar same opposite
    differently than superior chance regardless irrespective
  change: >-
    increas* decreas* reduc* enhanc* improv* impair* facilitat* attenuat* diminish* eliminat* amplif* weaken*
    strengthen* boost* disrupt* interfer* revers* disappear* emerge differ difference differences vary depend
    moderat* mediat* correlat* associated related affect influence impact lead cause produce elicit benefit
    outperform exceed interact* promote undermine inhibit decline overestimate underestimate prefer advantage
    favor favour result heighten* modulat* buffer* trigger transfer generalize generalise effect effects
  observe: observe observed find found see seen show exhibit obtain obtained display demonstrate reveal occur yield
  people: participants subjects observers people individuals children infants adults performance responses
  found: found showed shown demonstrated revealed reported observed indicated documented confirmed
  instructed: instructed told informed asked warned reminded assured
  operator: = < > ≤ ≥

rules:
  # The authors say what they expect.
  - id: we-predict
    score: 0.9
    patterns:
      - "@we ~3 @predict"
      - "@we ... and|but ~1 @predicted that|to"
      - led|leads|lead ~1 to ~1 @predict|@hypothesis
      - one @modal ~1 @predict
  - id: it-was-predicted
    score: 0.75
    patterns:
      - it ~3 @predicted|proposed|reasoned|postulated|assumed that
      - is|are|was|were|be ~2 @predicted to|for|in|when|because|.
      - "@modal ~1 be @predicted"
      - reason|reasons|reasonable|plausible to @predict|believe|think|suspect|assume
  - id: our-hypothesis
    score: 0.7
    patterns:
      - "@hypothesis ~6 is|was|are|were|@holds that|:"
      - "@test ~3 @hypothesis|idea|notion|possibility|assertion|claim|assumption that"
      - "@hypothesis that ... @modal"
      - our|my|following ~2 @hypothesis ... @will|@should
  - id: numbered-hypothesis
    score: 0.85
    patterns:
      - ^ ~2 hypothesis|prediction|h @label ~1 :|.|)|(
      - ^ ~1 @h
      - "@h :"
      - "( hypothesis|prediction @label )"
      - ( @h )
      - hypothesis|prediction @label ~2 @holds|@predict
  - id: we-reason
    score: 0.6
    patterns: ["@we ~3 @reason that|,|:", "present|current|this|our @study ~1 proposes|asserts|argues|posits|predicts"]
  - id: we-propose
    score: 0.3
    patterns: ["@we ~2 propose|posit|postulate|theorize"]
    where: [introduction]

  # A theory or a condition implies an outcome.
  - id: theory-predicts
    score: 0.65
    patterns:
      - "@theory ~6 predict|predicts|predicted"
      - predict|predicts|predicted that
      - "@modal|can ~1 predict ... @more|@change|<number>"
      - make|makes|made|yields|generates ~3 prediction|predictions
    where: [introduction, after-expectation]
  - id: predicts-that
    score: 0.5
    patterns: ["predict|predicts|predicted that ... @modal", "@theory ~5 predict|predicts|predicted ~3 @more|that|no"]
  - id: the-hypothesis-that
    score: 0.3
    patterns: ["@hypothesis|idea|notion|assumption that", "our|my ~2 @hypothesis"]
    where: [introduction]
  - id: predicts
    score: 0.3
    patterns: [predict|predicts|prediction|predictions]
    where: [introduction, results]
  - id: predicts-pattern
    score: 0.25
    patterns: ["predict|predicts ~6 @more|<number>|no|pattern"]
  - id: if-then
    score: 0.6
    patterns:
      - if|assuming|insofar|provided ... @should|@will
      - "@should|would ... if"
      - to the extent|degree that ... @modal
      - ^ should ... @modal
  - id: if-may
    score: 0.35
    patterns: ["if ... @may|can|then"]
    where: [introduction, after-expectation]
  - id: on-this-account
    score: 0.45
    patterns:
      - according to ~4 @theory
      - ^ on|under|by|from|following ~4 @theory ,
      - "@theory ~2 @holds ... @modal|@more"
    where: [introduction, after-expectation]
  - id: in-that-case
    score: 0.35
    patterns: ["in this|that|which case ... @modal", "if so|true|correct"]
  - id: would-indicate
    score: 0.45
    patterns: ["would ~2 indicate|suggest|imply|support|consistent|evidence|evidenced|reflected|confirm|constitute"]
  - id: possibility
    score: 0.42
    patterns:
      - possibility|alternative|interpretation|explanation ~4 is|was that
      - it ~2 possible|plausible|conceivable|likely that
      - raise|raises the possibility
      - alternatively|conversely|perhaps ... @modal
      - on the one|other hand ... @modal
    where: [introduction, after-expectation]
  - id: the-more-the-more
    score: 0.45
    patterns: ["the @more ... , the @more"]
    where: [introduction, after-expectation]

  # Weaker cues, which flag a sentence only together.
  - id: should
    score: 0.4
    patterns: ["@should"]
    where: [introduction, after-expectation]
  - id: should-differ
    score: 0.45
    patterns: ["@should ... @more|@change|@observe"]
  - id: people-should
    score: 0.25
    patterns: ["@people|they ~2 @should"]
    where: [introduction, results]
  - id: should-in-results
    score: 0.3
    patterns: ["@should"]
    where: [results]
  - id: will-differ
    score: 0.37
    patterns: ["@will ... @more|@change|@observe"]
  - id: modal-in-introduction
    score: 0.1
    patterns: ["@modal"]
    where: [introduction]
  - id: may-differ
    score: 0.29
    patterns: ["@may ... @more|@change", "likely to ... @more"]
  - id: people-may
    score: 0.17
    patterns: ["@people ~3 @modal"]
    where: [introduction, results]
  - id: compares-outcomes
    score: 0.2
    patterns: ["@modal ... than|compared|relative"]
  - id: therefore
    score: 0.2
    patterns: [thus|therefore|hence|accordingly|consequently|specifically|alternatively]
    with: ["@modal|likely"]
  - id: suggests-that
    score: 0.2
    patterns: ["suggest|suggests|imply|implies that ... @modal"]
    where: [introduction]
  - id: tested-whether
    score: 0.3
    patterns: ["@test ~4 whether|if", "@aim|interested ~6 whether", "@aim ~6 to show|demonstrate|replicate"]
    where: [introduction]
  - id: tested-direction
    score: 0.2
    patterns: ["whether ... @more"]
    where: [introduction]
  - id: argument-implies
    score: 0.25
    patterns: ["this|these ~2 suggest|suggests|imply|implies that", "it follows that", "implies|entails ~2 @change"]
    where: [lead-in]
  - id: lead-in
    score: 0.22
    patterns: ["@modal|whether|@predict|@hypothesis"]
    where: [lead-in]
  - id: beside-expectation
    score: 0.28
    patterns: ["@modal|@predict"]
    where: [after-expectation, before-expectation]
  - id: restates-expectation
    score: 0.4
    patterns: ["^ that is", "^ in other words", "^ put differently|another", "^ ~1 specifically", "^ in particular"]
    with: ["@more|@change"]
    where: [after-expectation]
  - id: under-hypotheses
    score: 0.3
    patterns: ["@modal|@more"]
    heading: ["@hypothesis"]
    where: [introduction, methods]

  # What makes a sentence less likely to be an expectation of this paper.
  - id: as-predicted
    factor: 0.3
    patterns:
      - as ~3 @predicted|predict|expect
      - consistent|line|accord|accordance|keeping|agreement with ~3 @hypothesis|expectations
      - contrary|counter to ~3 @hypothesis|expectations|@predicted
      - ^ supporting|confirming
      - results|findings|data|analyses|analysis|evidence ~3 support|supports|supported|confirm|confirmed
      - what @we|one ~1 @predict
    unless: ["@will|@should ... @more|@change"]
  - id: reports-a-result
    factor: 0.3
    patterns: [<statistic>, p @operator]
  - id: others-findings
    factor: 0.48
    patterns:
      - "@found that ... <citation>"
      - <citation> ~2 @found|@predicted
      - previous|prior|past|earlier|recent @study ~2 @found|examined
    unless: ["@we ~3 @predict|@reason", present|current|our|here]
  - id: cites-others
    factor: 0.85
    patterns: ["<citation> ."]
    unless: ["@we|our|@should"]
  - id: procedure
    factor: 0.4
    patterns: ["were|was|be ~2 @instructed", "@we ~1 told|instructed|informed"]
    unless: ["@we ~3 @predict"]
  - id: instructions
    factor: 0.4
    patterns: [you|your]
    where: [methods]
  - id: analysis-plan
    factor: 0.5
    patterns:
      - "@will|@should ~1 be used|conducted|excluded|calculated|computed|analyzed|analysed|presented|discussed|paid"
      - "@we will ~1 use|conduct|discuss|describe|refer|report|review|present|return|focus|call"
      - sample|power ~3 size|detect|analysis
    unless: ["@we ~3 @predict that"]
  - id: advice
    factor: 0.3
    patterns:
      - "@should ~2 noted|note|emphasized|stressed|mentioned|addressed|interpreted|considered|taken|kept"
      - future @study
    unless: ["@we ~3 @predict"]
  - id: question
    factor: 0.8
    patterns: ["?"]
  - id: in-methods
    factor: 0.8
    where: [methods]
  - id: in-discussion
    factor: 0.42
    where: [discussion]
  - id: outside-the-text
    factor: 0.3
    where: [abstract, other]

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
    patterns: ["f|fs|ts <|> <number>"]
  - id: significance-in-words
    flag: test
    score: 0.45
    patterns: ["was|were|not|no|reached|approached|revealed ~2 significant|significantly|significance|nonsignificant"]
    where: [results]
  - id: legend
    flag: test
    factor: 0.3
    where: [caption]
    unless: [<statistic>]
