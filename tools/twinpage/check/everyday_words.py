"""English words that every project uses, and that a translator must be free to put as the sentence needs.

`glossary suggest` leaves them out, together with whatever they translate. Each is listed in its plain form.
"""

GRAMMAR = """
about above across after again against along already also although always among another anyone anything
around because been before behind being below beside besides between beyond both cannot could does doing
done down during each either else enough even ever every everyone everything except first five four from
further have having hence here however inside instead into itself just later least less like many maybe
might more most much must neither never none nothing often once only onto other others otherwise ours
outside over perhaps please quite rather same second several shall should since some someone something
sometimes soon still such than that their them themselves then there therefore these they third this those
though three through thus together toward towards twice under unless until upon very were what whatever when
whenever where whether which while whole whom whose will with within without would your yours yourself
"""
"""No part of any term."""

GENERAL = """
accept achieve add adjust adopt affect allow appear apply arrive ask assume avoid become begin believe
belong bring cause choose click come compare consider consist contain continue cover create decide decrease
define delete demonstrate depend describe determine disable discuss enable encounter encourage ensure enter
exceed exist expect explain explore express fail feel fill find finish follow forget get give going happen
help hide hold hope ignore illustrate imagine improve include increase indicate introduce involve keep know
leave let look lose make mean meet mention modify need notice obtain occur offer perform prefer prepare
preserve prevent provide put reach receive recommend reduce refer remain remember remove repeat represent
require retain run save say see seem send set show solve specify suggest suppose take talk tell thank think
try turn understand use using verify visit wait want welcome wish write

able actual additional appropriate available basic best better big brief certain clear common complete
complex consistent convenient correct corresponding current detailed different difficult early easy
effective efficient entire exact extra familiar fast few final frequent full general good great hidden
important independent individual interesting known last latest likely main major minor modern multiple
necessary new next normal obvious official old ordinary original overall particular popular possible
powerful practical previous proper quick ready recent related relevant right similar simple slow small
special specific suitable sure true typical unique useful usual various wrong
"""
"""Verbs and adjectives. They begin no term, as in "create project" or "different format"."""

NOUNS = """
ability access action addition advanced advantage advice amount answer approach area article aspect
attention automatic background beginning behavior behaviour benefit bottom call cancel capability case
category center change chapter check choice close code combination combine command community company
comparison concept conclusion condition content control convert copy cost count data date day default
definition description design detail develop developer development difference direct direction directory
display doc document documentation download edit effect end error example execute execution experience
explanation external fact failure feature feedback field file fix folder format function functionality
future generate goal group guide handle height high history home hour idea impact implement implementation
improvement information input install installation instruction internal introduction issue item kind
language large learn left length level limit limitation line link list load local location long low manage
management manual meaning method minute mode month move name note number open operation option optional
order output overview page part people period person place plan point position practice preparation
principle problem process product program progress project purpose quality question range read reason
recommendation reference regular relation relationship replace replacement report requirement rest result
return rule safe safety sample scenario search section select selection setting share short side single
situation size solution standard start state status step stop structure success successful suggestion
summary support switch system team technical test text thing time tip title tool topic total tutorial type
update upload usage user value version view way week width word work world year
"""
"""No term alone, but they may be part of one, as in "data source"."""
