# Additions to the GeoNames gazetteer, which has continents, countries, cities and the states of the United States.

# The states of other countries, by GeoNames' country and admin1 codes.
states:
  CA.01: Alberta
  CA.02: British Columbia
  CA.03: Manitoba
  CA.04: New Brunswick
  CA.05: Newfoundland and Labrador
  CA.07: Nova Scotia
  CA.08: Ontario
  CA.09: Prince Edward Island
  CA.10: Quebec
  CA.11: Saskatchewan
  CA.12: Yukon
  CA.13: Northwest Territories
  CA.14: Nunavut
  AU.02: New South Wales
  AU.03: Northern Territory
  AU.04: Queensland
  AU.05: South Australia
  AU.06: Tasmania
  AU.08: Western Australia
  GB.ENG: England
  GB.NIR: Northern Ireland
  GB.SCT: Scotland
  GB.WLS: Wales
  DE.01: Baden-Württemberg
  DE.02: Bavaria
  DE.05: Hesse
  DE.06: Lower Saxony
  DE.07: North Rhine-Westphalia
  DE.08: Rhineland-Palatinate
  DE.09: Saarland
  DE.10: Schleswig-Holstein
  DE.11: Brandenburg
  DE.12: Mecklenburg-Vorpommern
  DE.13: Saxony
  DE.14: Saxony-Anhalt
  DE.15: Thuringia

# Places of your own, each with the place that it lies in. These win over the gazetteer.
within:
  Washington: United States  # the city and the state share the name
  Soviet Union: ""
  West Germany: Germany
  East Germany: Germany
  Czechoslovakia: ""
  Yugoslavia: ""
  Atlantic: ""
  Pacific: ""
  Caribbean: ""
  Mediterranean: ""
  Middle East: ""
  Latin America: ""
  Central America: ""

# Other names of a place.
aliases:
  United States: [US, USA, United States of America, États-Unis, Vereinigte Staaten]
  United Kingdom: [UK, Britain, Great Britain, Royaume-Uni, Großbritannien]
  United Arab Emirates: [UAE]
  Australia: [Australie, Australien]
  Austria: [Autriche, Österreich]
  Belgium: [Belgique, Belgien]
  Brazil: [Brésil, Brasilien]
  China: [People's Republic of China, Chine]
  Czechia: [Czech Republic]
  Denmark: [Danemark]
  Estonia: [Estonie]
  France: [Frankreich]
  Germany: [Federal Republic of Germany, Allemagne, Deutschland]
  India: [Inde, Indien]
  Italy: [Italie, Italien]
  Ivory Coast: [Côte d'Ivoire]
  Japan: [Japon]
  Mexico: [Mexique, Mexiko]
  Myanmar: [Burma]
  Netherlands: [Holland, Pays-Bas, Niederlande]
  New Zealand: [Nouvelle-Zélande]
  Russia: [Russian Federation, Russie, Russland]
  Spain: [Espagne, Spanien]
  Switzerland: [Suisse, Schweiz]
  Turkey: [Türkiye]
  Bavaria: [Bayern]
  British Columbia: [Colombie-Britannique]
  Newfoundland and Labrador: [Newfoundland]
  London: [Londres]
  Brussels: [Bruxelles]
  Munich: [München]
  New York: [New York City, NYC, N.Y.]
  Soviet Union: [USSR]
  Washington: [Washington D.C.]
  Arizona: [Ariz]
  California: [Calif]
  Colorado: [Colo]
  Connecticut: [Conn]
  Florida: [Fla]
  Michigan: [Mich]
  Minnesota: [Minn]
  Oklahoma: [Okla]
  Tennessee: [Tenn]
  New Jersey: [N.J.]
