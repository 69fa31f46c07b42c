# English word classes. Words are separated by spaces, and phrases joined by hyphens. Case and accents do not matter.

articles: a an the this these those its their our your his her my each every any no another

# Words that are never part of a term or a name.
function_words: >
  i me mine myself we us ours ourselves you yours yourself yourselves he him himself she hers herself it itself they
  them theirs themselves one ones who whom whose which what that whoever whatever whichever someone somebody something
  anyone anybody anything everyone everybody everything nobody nothing none
  all both either neither few fewer less least many more most much several some such other others own same enough
  about above according across after against along alongside amid among amongst around as at before behind below
  beneath beside besides between beyond by concerning despite down due during except excluding following for from in
  including inside into like near off on onto out outside over per regarding since than through throughout till to
  toward towards under unlike until up upon versus via vs with within without using based
  and or but nor so yet if unless because although though while whilst whereas whether when whenever where wherever
  whereby why how then thus hence therefore however moreover furthermore nevertheless otherwise instead meanwhile
  am is are was were be been being have has had having do does did doing done can cannot could may might must shall
  should will would ought not
  again ago almost alone already also always anyway away else even ever far here just maybe never now often once only
  perhaps please quite rather really seldom sometimes somewhat soon still there thereof therein herein together too
  twice very well yes ok okay hi hello dear thanks thank sorry oh etc eg ie cf et al re fw fwd
  today yesterday tomorrow tonight
  said says say told tell asked went gone go goes get gets got make makes made take takes took taken give gives gave
  given come comes came see sees seen know knows knew known think thinks thought want wants let seem seems become
  becomes became include includes included provide provides ensure ensures require requires allow allows writes wrote
adverb_ending: (?<!upp)(?<!omp)(?<!rep)(?<!app)(?<!mb)(?<!ami)(?<!oma)(?<!ita)(?<!opo)(?<!dai)(?<!week)(?<!month)(?<!quarter)(?<!hour)(?<!^ear)(?<!^ra)(?<=...)ly$
participle_ending: ^[a-z]{2,}[^e]ed$
numbers: >
  zero two three four five six seven eight nine ten eleven twelve thirteen fourteen fifteen sixteen seventeen eighteen
  nineteen twenty thirty forty fifty sixty seventy eighty ninety hundred thousand million billion trillion hundreds
  thousands millions billions dozen dozens nil mln bln bn
months: [january jan, february feb, march mar, april apr, may, june jun, july jul, august aug, september sep sept,
  october oct, november nov, december dec]
weekdays: monday tuesday wednesday thursday friday saturday sunday mon tue tues wed thu thur thurs fri
abbreviations: mr mrs ms dr prof st mt jr sr inc corp co ltd bros vs fig approx dept gov sen rep gen lt col sgt capt rev

# Terms
connectors: of
# The first rule that matches makes a plural singular.
singulars:
  - ['(ss|us|is|ics|news|series|species|^means|^gas|^bias|^lens|^alias|^atlas|^canvas|diabetes|overseas|headquarters)$', '\1']
  - ['^(.{1,3}|goods|arms|customs|earnings|savings|premises|proceeds|futures|windows)$', '\1']
  - ['(analy|hypothe|^the|^cri|diagno|synthe|progno)ses$', '\1sis']
  - ['(^.|mov|cook|calor|rook|zomb|newb|goal)ies$', '\1ie']
  - ['ies$', 'y']
  - ['(cache|niche|ache(?<![aeo]ache)|tranche|avalanche)s$', '\1']
  - ['(ss|sh|ch|x|tz|^bus|virus|status|bonus|campus|census|surplus|^gas|bias|alias|^lens|ato|hero|echo|argo)es$', '\1']
  - ['(shel|hal|cal|wol)ves$', '\1f']
  - ['(^li|kni|wi)ves$', '\1fe']
  - ['^(ind|append)ices$', '\1ex']
  - ['^matrices$', 'matrix']
  - ['^children$', 'child']
  - ['^(wo|chair|spokes|sales|fisher|business|work|police)?men$', '\1man']
  - ['^(criteri|phenomen)a$', '\1on']
  - ['s$', '']
# The first rule that matches gives British and American spellings one key.
respellings:
  - ['(?<=..)(al|an|ar|er|or|it|et|at|on|(?<!pr)om|im|gn|il|iv|ic)is(ed|ing|ation|ational|er)$', '\1iz\2']
  - ['^(col|lab|fav|harb|hon|neighb|behavi|flav|vap|tum|arm|rum)our', '\1or']
  - ['^(cent|fib|theat|lit|met)re$', '\1er']
  - ['^(lic|def|off)ence$', '\1ense']
  - ['^programme$', 'program']
  - ['^(catalog|dialog|analog)ue$', '\1']
# Written with or without a hyphen: "pre-tax profit" is "pretax profit".
prefixes: anti bi co cyber de e inter intra macro micro mid multi non pre re semi sub
# Words that point, count or judge: with one of them a phrase describes a thing and does not name it.
pointing_words: >
  above-mentioned actual additional adequate aforementioned appropriate available bad best better big bigger biggest brief
  broader certain clearer closer considerable continued corresponding different earlier entire excellent exact existing
  expected extra favorite favourite fewer former forthcoming further great greater greatest higher highest huge
  important increased initial interesting larger largest last later latest latter likely little longer lot lower lowest
  main mere multiple nearest necessary next nice numerous obvious ongoing original overall particular past possible
  preceding previous prior proposed recent related relevant remaining respective resulting separate significant similar
  slight smaller smallest specific stronger subsequent substantial sufficient suitable typical undisclosed unspecified
  easiest newest oldest fastest simplest worthwhile vast tremendous enormous ample immediate so-called said
  newer older upcoming useful usual various whole wider worse worst wrong
# Adjectives of opinion, which are left off the ends of a relation.
judging_words: >
  attractive central classic critical crucial dangerous decent easy essential famous fine fundamental interesting leading
  notable novel perfect popular potent powerful prominent promising rare reasonable successful unique valuable vital
  well-known wonderful
# Words so general that a phrase with one is a term only when it is a set expression, as "current account" is.
vague_words: >
  average basic broad clear common complete comprehensive concrete current detailed early effective few final first
  fourth full future general genuine good hard heavy high key large late long low major minor new normal old only
  possible potential present proper real right second senior serious sharp short simple single small special strong
  third total true weak wide easy poor tough steady
  activity approach area basis case change characteristic concept condition context detail difference effect effort
  factor feature form idea implication increase information issue level matter need number objective official
  opportunity part people period person place point position principle problem purpose question reason result role side
  situation source spokesman step term time trend use value view way work
# Nouns that measure, hold or point to what follows "of", or end a phrase that says nothing.
empty_nouns: >
  amount aspect bit bunch couple deal example fact instance kind lot majority plenty portion rest sort stuff thing type
  variety
# Such a word also makes an empty head, and no term opens with one: "year loss".
time_words: day week month year yr quarter decade hour minute morning afternoon evening night
partitives: >
  absence addition area basis beginning case copy course degree end form group half lack level list member number pair
  part percentage period piece point presence purpose range result series set start total use version way

# Names
name_links: of of-the for for-the and & on de du la van von der van-der van-den da di del bin al upon s
titles: >
  mr mrs ms miss mx dr prof professor sir dame lord rev president chairman chairwoman chair minister secretary senator
  sen governor gov mayor councillor chancellor judge ambassador commissioner director manager officer spokesman
  spokeswoman representative rep congressman lt col sgt capt colonel lieutenant captain sergeant admiral
  speaker premier undersecretary pope emperor
legal_forms: inc incorporated corp corporation co ltd limited plc llc llp lp ag gmbh sa nv bv ab spa pty oy oyj pte bhd
# Everyday words that often end an organisation's name, without proving it one.
company_words: >
  associates band brothers capital center centre church communications community markets consulting entertainment recordings radio television lines electric energy engineering
  enterprises exchange express force foods herald house insurance international journal labs media motors network news
  pictures post press productions railroad railway records reserve resources securities service services solutions
  studios systems technologies times trust united
compass: north south east west northeast northwest southeast southwest
nationality_ending: (an|ish|ese|i|ic|ch|ist|ss|ab|ew|ek|iet|lim|du|crat|ive|ant|ite|rb|urk|oat|sh)s?$
# After a name, words that show it to own or do things, as people and organisations can.
acts: >
  s said says told announced reported agreed decided signed hired employs bought sold won wrote writes asked who
  spokesman officials official employees staff
# Before a name, words that suggest a place.
locatives: in near outside across throughout northern southern eastern western central north south east west downtown
indefinite: a an
# The head of a name (its last word, or the one before "of") that gives away its type.
heads:
  ORG: >
    academy administration agency airlines airways alliance army association authority bank board bureau club college
    commission committee company congress council court department directorate division federation foundation fund
    government group holdings hospital industries institute institution laboratories laboratory league ministry
    magazine museum orchestra battalion brigade command corps squadron navy office organisation organization parliament partners party police regiment school secretariat senate
    society team union university utilities
  PLACE: >
    airport avenue bay beach boulevard bridge canal canyon city coast county creek dam desert district gulf harbor
    falls flats heights hills springs harbour highway island islands lake mountain mountains ocean park peninsula province region republic reservoir
    empire parish mall river road sea square station strait street township valley village
  EVENT: battle championship championships conference cup festival games olympics revolution summit tournament war
  LAW: accord act agreement amendment charter constitution convention directive regulation regulations treaty
  WORK: award guide guidelines handbook manual plan policy prize report strategy
# Heads that come first, as in "Lake Erie".
leading_heads:
  PLACE: cape san santa fort lake mount mt port river
