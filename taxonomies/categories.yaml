# The starter categories: what most organisations write about. They apply until you train categories or add a scheme
# called "categories". To adapt them, copy this file to taxonomies/ in the data directory. See docs/categories.md.
language: en
concepts:
  - label: {en: Finance, fr: Finances}
    description: Budgets, accounts, invoices, payments, expenses and taxes.
    alternatives:
      en: [financial, budget, invoice, expense, expenditure, reimbursement, revenue, profit, earnings, balance sheet,
           cash flow, fiscal, tax, payment, billing, funding, ledger, accounts payable, accounts receivable, bookkeeping,
           depreciation, loan, debt, dividend, interest rate, deficit, surplus, receipt, cost, credit card, purchase card,
           finance, accounting, net income, net loss, bank, currency, investment]
      fr: [financier, budget, facture, dépense, remboursement, recettes, impôt, paiement, comptabilité, financement]

  - label: {en: Purchasing, fr: Achats}
    description: Buying goods and services from suppliers by tender, quote and purchase order.
    alternatives:
      en: [procurement, purchase, purchase order, supplier, vendor, tender, bidder, quotation, requisition, RFP, RFQ,
           request for proposals, statement of work, sole source, contracting officer, solicitation, contract award]
      fr: [approvisionnement, fournisseur, appel d'offres, bon de commande, soumissionnaire, devis]

  - label: {en: Human resources, fr: Ressources humaines}
    alternatives: {en: [HR, personnel file, employee handbook, human capital], fr: [RH]}
    narrower:
      - label: {en: Hiring and careers, fr: Recrutement et carrière}
        description: Recruiting, onboarding, appraising and promoting employees, and leaving a job.
        alternatives:
          en: [hiring, hire, recruiting, recruitment, recruiter, job description, job posting, vacancy, candidate, applicant, onboarding,
               offboarding, new hire, probation, performance review, performance plan, appraisal, promotion, career,
               resignation, offer letter, job interview, qualifications]
          fr: [embauche, recrutement, candidat, entrevue, offre d'emploi, évaluation du rendement, démission, dotation]
      - label: {en: Pay and leave, fr: Paie et congés}
        description: Employees' salaries, benefits, pensions, working hours and time off.
        alternatives:
          en: [salary, wage, payroll, paycheck, overtime, pension, retirement, employee benefits, health insurance,
               annual leave, sick leave, parental leave, paid leave, unpaid leave, vacation, holiday, time off,
               timesheet, work schedule, telework, remote work, bereavement, maternity]
          fr: [salaire, paie, congé, vacances, heures supplémentaires, retraite, avantages sociaux, télétravail]
      - label: {en: Workplace conduct, fr: Conduite au travail}
        description: Behaviour at work, ethics, harassment, equality, grievances and unions.
        alternatives:
          en: [code of conduct, harassment, bullying, discrimination, misconduct, disciplinary, grievance, ethics,
               conflict of interest, whistleblower, diversity, inclusion, equal opportunity, collective agreement,
               labor relations, labour relations, trade union, retaliation]
          fr: [code de conduite, harcèlement, discrimination, grief, éthique, conflit d'intérêts, syndicat]

  - label: {en: Training, fr: Formation}
    description: Courses, workshops, teaching materials and professional development.
    alternatives:
      en: [training course, workshop, curriculum, tutorial, lesson, instructor, trainee, student, mentoring, coaching,
           webinar, seminar, e-learning, professional development, exam, apprentice, tuition]
      fr: [atelier, apprentissage, tutoriel, formateur, perfectionnement, mentorat]

  - label: {en: Legal and compliance, fr: Droit et conformité}
    description: Laws, regulations, contracts, lawsuits, audits and privacy obligations.
    alternatives:
      en: [legal, compliance, law, legislation, regulation, regulatory, statute, lawsuit, litigation, court, attorney,
           lawyer, counsel, liability, indemnity, clause, terms and conditions, copyright, patent, trademark, privacy,
           data protection, personal information, audit, freedom of information, records retention, non-disclosure]
      fr: [juridique, conformité, loi, règlement, tribunal, avocat, clause, droit d'auteur, vie privée, litige]

  - label: {en: Governance and strategy, fr: Gouvernance et stratégie}
    description: Board meetings and their decisions, the organisation's mission, strategic plans and annual reports.
    alternatives:
      en: [board of directors, board meeting, trustee, bylaw, quorum, motion carried, seconded, committee, chair,
           meeting minutes, annual report, annual general meeting, shareholder, strategic plan, strategy, mission,
           vision, chief executive, org chart, leadership, merger, risk register]
      fr: [conseil d'administration, procès-verbal, comité, rapport annuel, plan stratégique, assemblée générale]

  - label: {en: Information technology, fr: Informatique}
    description: Computers, software, networks, data and technical support.
    alternatives:
      en: [software, hardware, computer, laptop, server, database, cloud, help desk, service desk, operating system,
           VPN, wifi, printer, backup, browser, login, API, source code, open source, repository, programming, DNS]
      fr: [logiciel, ordinateur, serveur, base de données, infonuagique, nuage, code source, numérique, TI]
    narrower:
      - label: {en: Information security, fr: Sécurité de l'information}
        description: Protecting computers, accounts and data from attackers.
        alternatives:
          en: [cybersecurity, cyber, security incident, phishing, malware, ransomware, password, encryption, firewall,
               vulnerability, data breach, two-factor, multi-factor, authentication, access control, hacker,
               penetration test, suspicious email]
          fr: [cybersécurité, hameçonnage, mot de passe, chiffrement, pare-feu, vulnérabilité, authentification]

  - label: {en: Sales and marketing, fr: Ventes et marketing}
    description: Selling and promoting products, advertising, pricing and winning clients.
    alternatives:
      en: [marketing, advertising, sales team, sales target, campaign, brand, market share, market research, competitor, price list, discount,
           business development, product launch, sales pipeline, trade show, retail, reseller, brochure]
      fr: [vente, publicité, campagne, part de marché, concurrent, rabais, clientèle cible]

  - label: {en: Customer service, fr: Service à la clientèle}
    description: Helping customers with their questions, bills, orders and complaints.
    alternatives:
      en: [customer, complaint, refund, call centre, call center, customer support, customer satisfaction, your bill,
           your account, enquiry, warranty, service request, support ticket]
      fr: [clientèle, plainte, réclamation, votre facture, votre compte, centre d'appels, abonné]

  - label: {en: Communications, fr: Relations publiques}
    description: News, press releases, newsletters, blogs and social media.
    alternatives:
      en: [press release, news release, newsletter, public relations, media enquiry, journalist, spokesperson, blog,
           social media, outreach, public affairs, style guide, public speaking, editorial]
      fr: [communiqué de presse, bulletin, infolettre, journaliste, porte-parole, médias sociaux, blogue]

  - label: {en: Projects, fr: Projets}
    description: Planning and managing a project, with its scope, schedule, milestones and status.
    alternatives:
      en: [project plan, project manager, project management, project charter, milestone, deliverable, business case,
           status report, kickoff, roadmap, sprint, agile, backlog, retrospective, stakeholder, change request,
           lessons learned, scope of work]
      fr: [gestion de projet, jalon, livrable, échéancier, feuille de route, intervenant, agile]

  - label: {en: Operations and maintenance, fr: Exploitation et entretien}
    description: Running, inspecting and repairing plant, equipment and infrastructure.
    alternatives:
      en: [maintenance, repair, inspection, equipment, machinery, overhaul, outage, downtime, work order, spare parts,
           pump, valve, pipe, calibration, manufacturing, factory, warehouse, inventory, logistics, fleet, crew,
           construction, operating procedure, quality control]
      fr: [entretien, réparation, inspection, équipement, panne, usine, entrepôt, chantier, pompe]

  - label: {en: Research and design, fr: Recherche et conception}
    description: Studies, experiments, prototypes and the design of products.
    alternatives:
      en: [research, experiment, hypothesis, methodology, laboratory, scientific, prototype, feasibility study,
           usability, user research, designer, specification, survey results, findings, clinical trial]
      fr: [recherche, étude, hypothèse, méthodologie, laboratoire, prototype, conception]

  - label: {en: Health and safety, fr: Santé et sécurité}
    description: Hazards, injuries, protective equipment, and responding to emergencies.
    alternatives:
      en: [safety, hazard, injury, accident, first aid, protective equipment, PPE, evacuation, emergency response,
           emergency plan, near miss, occupational health, public health, toxic, contamination, fire drill, disaster,
           flood, rescue, illness]
      fr: [danger, blessure, accident, premiers soins, évacuation, urgence, santé publique, contamination]

  - label: {en: Environment and energy, fr: Environnement et énergie}
    description: Climate, pollution, conservation, and the use of energy and natural resources.
    alternatives:
      en: [environmental, sustainability, climate change, emissions, greenhouse gas, carbon, pollution, recycling,
           conservation, wildlife, habitat, biodiversity, renewable, solar, electricity, energy, watershed, drought]
      fr: [environnemental, développement durable, climat, émissions, pollution, recyclage, énergie]

  - label: {en: Travel and offices, fr: Déplacements et bureaux}
    description: Business trips, and office buildings with their rooms, access and parking.
    alternatives:
      en: [travel, traveling, travelling, trip, flight, airfare, hotel, lodging, per diem, mileage, itinerary, passport, rental car, parking,
           office space, meeting room, conference room, front desk, visitor, badge, commute]
      fr: [voyage, déplacement, hôtel, hébergement, stationnement, salle de réunion, locaux]
