# Indicators: the wordings that state a relation, by language. Add wordings, relations or languages freely.
#
# X is the narrower thing, the part or the cause; Y is the other end. Between them stand words and punctuation,
# separated by spaces.
#
#   a|b       either word                  ^X        must be the subject of its clause, or of a "which" after it
#   [a b]     may be left out              X...      may be a list: "wheat, barley and oats"
#   X:ORG     must be an entity of this type (X:NAME, of any type); Y:BARE must have no article
#
# Adverbs, "can" and "may" are skipped. Nothing is taken from a question, or after a word under `doubts`.

en:
  doubts: not no never neither nor none nothing cannot without hardly unlikely if unless whether suppose assume assuming
    deny denies denied doubt claim claims claimed myth false think thinks believe believes believed belief hypothesis
    would could might
  relatives: which that
  skipped: also can may often usually commonly sometimes generally typically frequently now still
  conjunctions: and or
  clause_openers: that because although though since while whereas but however said says
  # What is "made" without being built: "a study is made of the flow".
  deeds: analysis application assessment calculation comparison computation determination estimate evaluation examination
    experiment investigation measurement mention note observation recording review study survey test use
  relations:
    is-a:
      - ^X is a|an Y
      - ^X:NAME was a|an Y
      - ^X is|are a|an|one type|kind|form|class of Y
      - ^X... are types|kinds|forms|examples of Y
      - ^X is an example of Y
      - Y [,] such as X...
      - X... [,] and|or other Y
      - X:ORG , a|an Y ,
    part-of:
      - ^X is|are [a|an] [integral|essential|key|important] part|component|subunit|constituent of Y
      - ^X... are parts|components|subunits|constituents of Y
      - X , [a|an] part|component|subunit|constituent of Y
      - X:ORG , a|an [wholly-owned] unit|subsidiary|division|branch of Y:ORG
      - ^X:ORG is a|an [wholly-owned] unit|subsidiary|division|branch of Y:ORG
      - ^Y consists|consist of X...
      - ^Y is|are composed of X...
    synonym:
      - X [,] also|otherwise|better|commonly known|referred [to] as Y
      - X ( also|otherwise|better|commonly known|referred [to] as Y
      - X ,|( also called|termed|named Y
      - X:NAME ,|( [formerly] known as Y
      - ^X is|are also known|referred [to] as Y
      - ^X is|are also called Y
      - X ,|( aka Y
      - ^X is short for Y
      - ^X is another name|word|term for Y
    used-for:
      - ^X is|are used for Y
      - X [,] used for Y
      - ^X is|are used to make|produce|treat|manufacture Y
      - X [,] used to make|produce|treat|manufacture Y
      - ^X is|are used in [the] production|manufacture|treatment of Y
    made-of:
      - ^X is|are|was|were made|built|constructed|manufactured [out] of|from Y:BARE...
      - X [,] made|built|constructed|manufactured [out] of|from Y:BARE...
    causes:
      - ^X causes|cause|caused Y...
      - ^X leads|lead to Y
      - ^X results|result in Y
      - ^X is|are a|the [main|major|leading|common] cause of Y
      - ^Y is|are|was|were caused by X...
      - Y [,] caused by X...
    located-in:
      - ^X is|are located|situated|based|headquartered in Y:PLACE
      - X:NAME [,] located|situated|based|headquartered in Y:PLACE
      - Y:PLACE - based X:ORG
      - ^X:PLACE is a town|city|village|suburb|district in Y:PLACE

fr:
  doubts: ne n pas jamais aucun aucune ni sans si
  relatives: qui
  skipped: aussi également souvent généralement peut peuvent
  conjunctions: et ou
  clause_openers: que qu car mais puisque
  relations:
    is-a:
      - ^X est un|une Y
      - ^X est un|une type|forme|sorte de|d Y
      - Y [,] tel|tels|telle|telles que|qu X...
      - X... et [d] autres Y
    part-of:
      - ^X fait|font partie de|d|du|des Y
      - ^Y se compose|composent de|d X...
      - ^Y est|sont composé|composée|composés|composées de|d X...
    synonym:
      - X ,|( aussi|également appelé|appelée|appelés|appelées Y
      - ^X est|sont aussi|également appelé|appelée|appelés|appelées Y
    used-for:
      - ^X est|sont utilisé|utilisée|utilisés|utilisées pour le|la|les|l Y
      - ^X sert|servent au|aux|de Y
    made-of:
      - ^X est|sont fait|faite|faits|faites|fabriqué|fabriquée|fabriqués|fabriquées de|d|en Y...
    causes:
      - ^X provoque|provoquent|entraîne|entraînent|cause|causent [des|de|d] Y...
      - ^Y est|sont causé|causée|causés|causées|provoqué|provoquée par X...
    located-in:
      - ^X est|sont situé|située|situés|situées|basé|basée à|au|aux|en Y:PLACE
      - ^X se trouve|trouvent à|au|aux|en Y:PLACE
