# German word classes; en.yaml explains them. Words are reduced to their stems, since there are no singular rules.

capitalises_nouns: true
articles: >
  der die das den dem des ein eine einen einem einer eines dieser diese dieses diesen diesem jeder jede jedes jeden
  kein keine keinen sein seine seinen seiner ihr ihre ihren ihrer unser unsere unseren unserer
function_words: >
  ich du er sie es wir man sich uns ihm ihn ihnen wer was welche welcher welches alle allen aller viele vielen einige
  an am auf aus bei beim bis durch für gegen in im ins mit nach ohne seit über um unter von vom vor während wegen zu
  zum zur zwischen und oder aber denn sondern sowie dass weil wenn ob als wie da damit dabei daher deshalb
  nicht auch nur noch schon sehr so dann hier dort mehr bitte heute gestern morgen ist sind war waren wird werden wurde
  wurden hat haben hatte hatten kann können muss müssen soll sollen darf dürfen
numbers: zwei drei vier fünf sechs sieben acht neun zehn hundert tausend million millionen milliarden
months: [januar, februar, märz, april, mai, juni, juli, august, september, oktober, november, dezember]
weekdays: montag dienstag mittwoch donnerstag freitag samstag sonntag
abbreviations: dr prof nr bzw ca ggf vgl
pointing_words: andere weitere folgende letzte nächste neue verschiedene wichtige entsprechende gute erste
empty_nouns: jahr monat woche tag stunde beispiel art
name_links: von für und & van der
titles: herr herrn frau dr prof präsident präsidentin minister ministerin
locatives: in nach bei aus
acts: sagte sagt hat
legal_forms: ag gmbh kg se ev
