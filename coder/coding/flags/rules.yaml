# The rules that flag sentences. docs/scanning.md explains the format.

words:
  we: we i
  predict: >-
    predict predicts predicted predicting hypothesiz* hypothesise hypothesises hypothesised hypothesising expect
    expects expected expecting anticipate anticipates anticipated anticipating
  predicted: predicted expected hypothesized hypothesised anticipated
  reason: >-
    reason reasoned propose proposed posit posited postulate postulated argue contend suggest suspect suspected
    speculate speculated theorize theorized theorise theorised conjecture conjectured surmise surmised suppose
    supposed assume assumed believe believed thought submit hoped argued maintain think proposing suggesting
  holds: >-
    holds posits posited proposes proposed asserts states stated claims assumes assume suggests suggest implies imply
    argues maintains postulates entails
  hypothesis: hypothesis hypotheses prediction predictions expectation conjecture proposition thesis
  theory: >-
    account accounts theory theories model models view views perspective framework explanation explanations
    interpretation hypothesis hypotheses logic reasoning idea notion proposal possibility assumption argument approach
  label: <number> 1* 2* 3* 4* 5* 6* 7* 8* 9* one two three four i ii iii iv
  h: h0* h1* h2* h3* h4* h5* h6* h7* h8* h9*
  should: should
  will: will would
  may: may might could
  modal: should will would may might could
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
    differently than superior chance regardless irrespective earlier later wider narrower broader closer deeper
    louder happier different identical equivalent unaffected absent
  change: >-
    increas* decreas* reduc* enhanc* improv* impair* facilitat* attenuat* diminish* eliminat* amplif* weaken*
    strengthen* boost* disrupt* interfer* revers* disappear* emerge differ difference differences vary depend
    moderat* mediat* correlat* associated related affect influence impact lead cause produce elicit* benefit
    outperform exceed interact* promote undermine inhibit decline overestimate underestimate prefer advantage favor
    favour result heighten* modulat* buffer* trigger transfer generalize generalise effect effects bias* exacerbat*
    mitigat* lowers raises affects leads causes differs depends suppress* lessen* hinder* foster* induc* evok* shift
    rise drop relate relationship association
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
      - "@we ... and|but|, ~1 @predicted that|to|a|an|no"
      - "@we ~2 reasoned that ... @will|@should"
      - led|leads|lead ~1 to ~1 @predict|@hypothesis
      - one @modal ~3 @predict
      - predicting|expecting|hypothesizing|hypothesising|anticipating|reasoning that ... @modal
  - id: it-was-predicted
    score: 0.75
    patterns:
      - it ~3 @predicted|proposed|reasoned|postulated|assumed that
      - is|are|was|were|be ~2 @predicted to|for|in|when|because|between|among|with|only|on|after|such|.|,
      - "@modal ~1 be @predicted"
      - reason|reasons|reasonable|plausible|stands to @predict|@reason
  - id: our-hypothesis
    score: 0.7
    patterns:
      - "@hypothesis ~6 is|was|are|were|@holds that|:"
      - "@test ~3 @hypothesis|idea|notion|possibility|assertion|claim|assumption|proposal that"
      - "@hypothesis that ... @modal"
      - "@test ~2 @hypothesis ~3 that"
      - "@test our ~2 @theory ... that"
      - "@hypothesis ... : ... @will|@should"
      - "@we ~1 preregistered|registered ~2 @hypothesis|that ... @more|@change"
      - our|my|following ~2 @hypothesis ... @will|@should
      - our|my|main|key|critical|central|primary ~1 @hypothesis ~3 is|was|are|were ... @more|@change
      - our|my ~2 assumption|reasoning|rationale|claim|contention|proposal|argument|intuition ~2 is|was that
  - id: numbered-hypothesis
    score: 0.85
    patterns:
      - ^ ~2 hypothesis|prediction|h @label ~1 :|.|)|(
      - ^ ~1 @h
      - "@h :"
      - "( hypothesis|prediction @label )"
      - ( @h )
      - hypothesis|prediction @label ~2 @holds|@predict
      - "@h ~2 @holds|@predict"
    unless: [was|were|is|are ~2 supported|confirmed|rejected|tested|done]
  - id: listed-hypothesis
    score: 0.6
    patterns: ["^ ~1 <number>|a|b|c|d|i|ii|iii|iv )|.", "^ •", "^ first|second|third|fourth|firstly|secondly|thirdly ,"]
    after: [two|three|four|five|following|several ~2 @hypothesis, "@hypothesis|@predict ~3 :", "@hypothesis ~3 follows"]
    where: [introduction, methods]
  - id: we-reason
    score: 0.6
    patterns:
      - "@we ~3 @reason that|,|:"
      - "@we ~1 @reason ~6 @modal"
      - present|current|this|our @study ~1 proposes|asserts|argues|posits|predicts
      - our|my ~1 @theory ~1 @holds that
    unless: [not|cannot @reason]
  - id: we-propose
    score: 0.35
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
    patterns:
      - predict|predicts|predicted that ... @modal
      - "predicts ~2 @more ... than"
      - "this|that|the|our ~1 @theory implies|entails"
      - "@theory ~5 predict|predicts|predicted ~3 @more|@change|that|no"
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
      - ^ should|were ... would|should|will
      - ^ when|as|because|since|given ... , ~6 @should
    unless: [even|asked|indicate|indicated ~1 if]
  - id: if-may
    score: 0.35
    patterns: ["if ... @may|can|then"]
    where: [introduction, after-expectation]
  - id: hedged-pattern
    score: 0.35
    patterns: ["^ ~3 if ... @may ... @more|@change", "@may ~1 @more ... than|compared|relative", "is|are ~1 likely to ... @more ... than"]
    where: [introduction, results]
  - id: on-this-account
    score: 0.45
    patterns:
      - according to ~4 @theory
      - ^ on|under|by|from|following ~4 @theory ,
      - "@theory ~2 @holds ... @modal|@more"
    where: [lead-in, after-expectation]
  - id: account-implies
    score: 0.33
    patterns:
      - according to ~4 @theory
      - ^ on|under|by|from|following ~4 @theory ,
      - "@theory ~6 @holds ... @modal|@more|@change"
    with: ["@modal|@more|@change"]
  - id: it-follows
    score: 0.4
    patterns: [it ~1 follows that]
    where: [introduction]
  - id: in-that-case
    score: 0.35
    patterns: ["in this|that|which case ... @modal", "if so|true|correct"]
  - id: would-indicate
    score: 0.45
    patterns:
      - would ~2 indicate|suggest|imply|support|consistent|evidence|evidenced|reflected|confirm|constitute|against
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
  - id: the-more-should
    score: 0.45
    patterns: ["the @more ... , the @more ... @should|@will"]
  - id: aims-to-show
    score: 0.35
    patterns:
      - "@aim|set ... to ~1 show|demonstrate|confirm|replicate ... @more|@change"
      - "@test ~4 @theory in which ... @modal|@more|@change"
    where: [introduction]

  # Weaker cues, which flag a sentence only together.
  - id: should
    score: 0.4
    patterns: ["@should", ought to]
    where: [introduction, after-expectation]
  - id: should-differ
    score: 0.45
    patterns: ["@should ... @more|@change|@observe", "ought to ~6 @more|@change|@observe"]
  - id: people-should
    score: 0.25
    patterns: ["@people|they ~2 @should"]
  - id: should-in-study
    score: 0.35
    patterns: ["@should"]
    where: [methods, results]
  - id: will-differ
    score: 0.37
    patterns: ["@will ~8 @more|@change|@observe"]
  - id: would-result
    score: 0.3
    patterns: ["@will ~1 cause|lead|result|produce|yield|elicit"]
  - id: modal-in-introduction
    score: 0.1
    patterns: ["@modal"]
    where: [introduction]
  - id: may-differ
    score: 0.29
    patterns: ["@may ... @more|@change", "likely to ... @more"]
    where: [introduction, after-expectation]
  - id: compares-outcomes
    score: 0.2
    patterns: ["@modal ... than|compared|relative"]
  - id: therefore
    score: 0.2
    patterns: [thus|therefore|hence|accordingly|consequently|specifically|alternatively]
    with: ["@modal|likely"]
  - id: tested-whether
    score: 0.3
    patterns: ["@test ~4 whether|if", "@aim|interested ~6 whether"]
    where: [introduction]
  - id: tested-direction
    score: 0.2
    patterns: ["whether ... @more"]
    where: [introduction]
  - id: tested-comparison
    score: 0.42
    patterns: ["@test ~4 whether ... @more ... than|compared|relative"]
    unless: [^ to]
  - id: argument-implies
    score: 0.25
    patterns: ["this|these ~2 suggest|suggests|imply|implies that", "implies|entails ~2 @change"]
    where: [lead-in]
  - id: lead-in
    score: 0.22
    patterns: ["@modal|whether|@predict|@hypothesis"]
    where: [lead-in]
  - id: beside-expectation
    score: 0.28
    patterns: ["@should|@will|may|might|@predict"]
    where: [after-expectation, before-expectation]
  - id: restates-expectation
    score: 0.4
    patterns:
      - "^ that is"
      - "^ in other words"
      - "^ put differently|another"
      - "^ ~1 specifically"
      - "^ in particular|essence|short|sum"
    with: ["@more|@change|not"]
    where: [after-expectation]
  - id: claim-beside-expectation
    score: 0.34
    patterns: [is|are|causes|leads|increases|reduces ... @more|but|only]
    unless: [<citation>, "@we", was|were|been|@found]
    where: [after-expectation]
  - id: under-hypotheses
    score: 0.3
    patterns: ["@modal|@more"]
    heading: ["@hypothesis"]
    where: [introduction, methods]
  - id: under-numbered-hypothesis
    score: 0.35
    patterns: ["@more|@change"]
    heading: ["hypothesis|prediction @label", "@h"]
    unless: [<citation>]
    where: [introduction]

  # What makes a sentence less likely to be an expectation of this paper.
  - id: no-prediction
    factor: 0.4
    patterns: ["no|any|not ~3 predictions|hypotheses|expectations about|regarding|concerning|for|on", agnostic]
    unless: ["@we ~3 @predict that"]
  - id: announces-hypotheses
    factor: 0.5
    patterns: ["tested|test|preregistered|describe|outline our|these|this|two|three|four ~1 @hypothesis in|and|with|by|of|using|.|:"]
    unless: ["@modal", "@hypothesis ... that"]
  - id: others-argue
    factor: 0.6
    patterns:
      - "<citation> ~2 argued|proposed|suggested|concluded|claimed|hypothesized|predicted|reasoned|speculated|posited"
      - authors|researchers|they ~2 argued|proposed|suggested|concluded|claimed|hypothesized|predicted|speculated|posited
      - has|have ~1 been argued|proposed|suggested|hypothesized|theorized|claimed
    unless: ["@we|our"]
  - id: plans-the-sample
    factor: 0.3
    patterns: ["@we ~2 aimed|oversampled|recruited|planned|targeted ... @predict", "@predict ... attrition|dropout|exclusions"]
    where: [methods]
  - id: as-predicted
    factor: 0.3
    patterns:
      - as ~3 @predicted|predict|expect
      - consistent|line|accord|accordance|keeping|agreement with ~3 @hypothesis|expectations
      - contrary|counter to ~3 @hypothesis|expectations|@predicted
      - ^ supporting|confirming
      - results|findings|data|analyses|analysis|evidence ~3 support|supports|supported|confirm|confirmed
      - is to be expected
    unless: ["@will|@should ... @more|@change", ", ~4 @should", ", @we ~2 @predict"]
  - id: reports-a-result
    factor: 0.3
    patterns: [<statistic>, p @operator]
    unless: ["^ ~2 @we ~2 @predict that ... would"]
  - id: expected-value
    factor: 0.35
    patterns:
      - than|what ~2 @modal ~1 @predict
      - than @predicted
      - expected value|values|utility
      - prediction error|errors
    unless: ["@we ~3 @predict|@reason that|a|an|no|to", "@should", ^ if]
  - id: quotation
    factor: 0.4
    patterns: ["“ ... @modal|i ... ”"]
    where: [methods]
    unless: ["we ~3 @predict|@reason"]
  - id: concession
    factor: 0.7
    patterns: ["^ ~2 although|though|despite", "even if|though", "cannot|unclear|unknown|unanswered|debated", could not]
    unless: ["@we ~3 @predict|@reason", "@should"]
  - id: interprets-a-result
    factor: 0.5
    patterns: ["@we ~2 suggest|argue|argued|believe|think|speculate|assume|assumed|suspect|propose"]
    unless: ["@will|@should|@predict"]
    where: [methods, results]
  - id: others-findings
    factor: 0.48
    patterns:
      - "@found that ... <citation>"
      - <citation> ~1 @found|@predicted
      - previous|prior|past|earlier|recent @study ~2 @found|examined
    unless: ["@we ~3 @predict|@reason", present|current|our|here]
  - id: recaps-findings
    factor: 0.5
    patterns:
      - "^ ~1 @study @label ~4 @found|demonstrates|shows|support|supported"
      - research|literature|findings|studies|results ~1 @found|suggests|suggest|shows|show|demonstrate|demonstrates that
    unless: ["@we ~3 @predict|@reason", "@should|@will", "@hypothesis", present|current|our]
  - id: cites-others
    factor: 0.85
    patterns: ["<citation> ."]
    unless: ["@we|our|@should"]
  - id: procedure
    factor: 0.4
    patterns: ["were|was|be ~2 @instructed", "@we ~1 told|instructed|informed", "@modal ~1 press|click", "@people ~2 learned|read|indicated|rated|reported|decided ~5 that|whether|how|extent", asked ~1 to]
    unless: ["@we ~3 @predict", "who|if ~2 were|was|are ~1 @instructed ... @modal ... @more|@change"]
  - id: instructions
    factor: 0.4
    patterns: [you|your]
    where: [methods]
  - id: analysis-plan
    factor: 0.5
    patterns:
      - "@will|@should ~1 be used|conducted|excluded|calculated|computed|analyzed|analysed|presented|discussed|paid"
      - "@we ~1 will"
      - "@study will"
      - sample|power ~1 size|analysis
      - power ~2 to detect
    unless: ["@we ~3 @predict that", "@should ... than", "@we ~1 will ~1 @observe|@predict|replicate"]
  - id: reasons-for-a-design
    factor: 0.6
    patterns:
      - to avoid|ensure|prevent|minimize|minimise
      - so that ~4 @modal
      - concern|concerns that
      - "@we ~2 used|chose|decided|ensured|included|added|administered|recruited|selected|conducted|ran|measured"
      - it would ~2 useful|interesting|important|possible|difficult|necessary|helpful
      - "@modal ~1 receive|earn|require|allow|enable"
    unless: ["@predict|@hypothesis|reasoning", "@we ~3 @reason", "@should"]
  - id: explains-in-hindsight
    factor: 0.6
    patterns: ["@may ~1 have been|*ed"]
    unless: ["@we ~3 @predict|@reason", "@should", if]
  - id: advice
    factor: 0.3
    patterns:
      - "@should ~2 noted|note|emphasized|stressed|mentioned|addressed|interpreted|considered|taken|kept|viewed"
      - future @study
    unless: ["@we ~3 @predict", "@should ~3 @more ... than"]
  - id: example
    factor: 0.8
    patterns: [for example|instance]
    unless: ["@we ~3 @predict|@reason", "@should"]
  - id: question
    factor: 0.8
    patterns: ["?"]
  - id: in-caption
    factor: 0.7
    where: [caption]
  - id: no-outcome-in-methods
    factor: 0.5
    unless: ["@more|@change|@observe|@predict|@hypothesis|@reason|@theory", "if|extent ... @should"]
    where: [methods]
  - id: in-methods
    factor: 0.8
    where: [methods]
  - id: in-discussion
    factor: 0.42
    where: [discussion]
  - id: outside-the-text
    factor: 0.3
    where: [abstract, closing]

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
