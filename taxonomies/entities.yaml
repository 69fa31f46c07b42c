# The types of entity, in groups. Each group is a box beside the results.
#
#   names:  what a query may call the type, as in [Canada: organisation]
#   model:  the labels of spaCy's models that mean this type
#   regex:  a pattern of your own; whatever it matches becomes an entity of this type
#
# Each file in lists/ adds a group and a type of its own name.

people:
  PERSON: {names: [people, per, name], model: [PERSON, PER]}
organisations:
  ORG: {names: [organisation, organization, company, institution, body], model: [ORG]}
places:
  PLACE:
    names: [location, loc, gpe, country, state, province, city, town, street]
    model: [GPE, LOC, FAC]
nationalities:
  NATIONALITY: {names: [norp], model: [NORP]}
events:
  EVENT: {model: [EVENT]}
products:
  PRODUCT: {model: [PRODUCT]}
works:
  WORK: {names: [work of art, publication], model: [WORK_OF_ART]}
  LAW: {names: [act, treaty, legislation], model: [LAW]}
other names:
  OTHER: {names: [misc], model: [MISC]}
codes:
  STANDARD: {}
  TICKER: {}
contacts:
  EMAIL: {names: [mail, e-mail, e-mail address]}
  PHONE: {names: [telephone, phone number]}
  URL: {names: [website, site, link]}
  POSTCODE: {names: [postal code, zip, zip code]}
measures:
  MONEY: {names: [amount, price]}
  DATE: {}
  PERCENT: {names: [percentage]}
sensitive:
  SENSITIVE: {names: [national id, card number]}
