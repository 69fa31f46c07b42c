# French word classes; en.yaml explains them.

elides: true
head_first: true
articles: le la les l un une ce cet cette ces son sa ses leur leurs notre nos votre vos mon ma mes chaque aucun aucune
function_words: >
  je j tu il elle on nous vous ils elles me m te t se s lui eux moi toi soi y c ça cela ceci celui celle ceux celles
  celui-ci celle-ci ceux-ci celles-ci qui que qu quoi dont où lequel laquelle lesquels lesquelles auquel auxquels
  auxquelles duquel quel quelle quels quelles chacun chacune quiconque rien tout toute tous toutes même mêmes autre
  autres tel telle tels telles quelque quelques plusieurs certain certaine certains certaines
  dans par pour sur sous avec sans chez entre vers avant après depuis pendant durant selon parmi malgré envers dès
  jusqu jusque lors auprès afin grâce via concernant suivant hors près autour au-delà
  et ou mais donc or ni car si comme quand lorsque lorsqu puisque puisqu parce tandis comment pourquoi
  ne n pas plus moins très trop bien mieux aussi ainsi alors encore déjà toujours jamais souvent ici là puis ensuite
  enfin cependant toutefois néanmoins pourtant plutôt peu beaucoup assez tant autant oui non etc ci-dessus ci-dessous
  notamment également seulement aujourd hui aujourd-hui hier demain
  être suis est sommes êtes sont était étaient été étant sera seront serait seraient soit soient avoir ai a avons avez
  ont avait avaient eu ayant aura auront aurait auraient ait aient faire fait font faut peut peuvent pouvons pouvez
  pourra pourront pourrait pourraient puisse puissent doit doivent devons devez devra devront devrait devraient va vont
  permet permettent agit existe comprend compris visant vise visé visés visée visées
  provoque provoquent entraîne entraînent
verb_ending: (er|ir|ez|ons|aient|ait|era|ira|ront|[^m]ent|ant|ttre|ndre|uire)$
numbers: >
  deux trois quatre cinq six sept huit neuf dix onze douze quinze vingt trente quarante cinquante soixante cent mille
  million millions milliard milliards
months: [janvier janv, février févr, mars, avril avr, mai, juin, juillet juil, août, septembre, octobre, novembre,
  décembre]
weekdays: lundi mardi mercredi jeudi vendredi samedi dimanche
abbreviations: mme mlle dr pr st ste art ex

connectors: de d du des à au aux en contre
singulars:
  - ['^(.{1,3}|.*(ss|us|ais|ois|cours|corps|temps|pays|fonds|acces|succes|proces|progres|avis|biais|sens|tiers))$', '\1']
  - ['eaux$', 'eau']
  - ['^travaux$', 'travail']
  - ['(?<!^t)(?<!^f)aux$', 'al']
  - ['(jeu|lieu|enjeu)x$', '\1']
  - ['s$', '']
pointing_words: >
  actuel actuelle approprié appropriée concerné concernée dernier dernière différent différente divers diverse
  existant existante important importante meilleur meilleure nécessaire nombreux nombreuse nouveau nouvel nouvelle
  particulier particulière possible précédent précédente présent présente prochain prochaine récent récente seul seule
  suivant suivante supplémentaire susmentionné
vague_words: bon bonne grand grande petit petite premier première principal général générale question problème
time_words: an année jour mois semaine heure
empty_nouns: fois chose exemple façon manière sorte type égard
partitives: >
  absence base cadre cas compte cours ensemble fin fonction lieu liste matière moyen niveau nombre objet partie plupart
  point raison rapport sein sujet terme titre vertu vue

name_links: de d du des de-la de-l et & pour sur van von
titles: mme mlle monsieur madame dr pr président présidente ministre directeur directrice maire
legal_forms: sa sarl sas inc ltée
locatives: à au en près
indefinite: un une
heads:
  ORG: >
    agence assemblée association autorité banque bureau comité commission conseil cour direction fédération fondation
    fonds gouvernement groupe institut ministère office organisation parlement secrétariat société union université
  PLACE: avenue baie boulevard île lac mont république rivière rue
  EVENT: conférence festival sommet
  LAW: accord charte code convention directive loi règlement traité
  WORK: guide plan politique rapport stratégie
