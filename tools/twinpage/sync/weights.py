"""The weights and thresholds of alignment and of verdicts, with what each does and how it was fitted.

None was learnt by a program. They were chosen by reading the misses and false alarms on five of the Chinese
and English corpora of docs/reference/measurements.md. No corpus was held out, and no search shows that a
value is the best one. Each section says what its values were judged by. After a change, run `make accuracy`.

Sizes are in characters of English. A limit that only bounds the cost stays beside the code that it bounds,
and a number that tunes a rule stands in the file of that rule.
"""

# The quick look that confirms a pair block for block. Judged by the seeded dropped blocks and by its cost.
SIZE_SLACK = 16  # added to two sizes before they are compared, as short blocks vary the most
LEAST_SIZE_RATIO, MOST_SIZE_RATIO = 0.6, 1.6  # of a translation's size, or a join's, to the other side's
CODE_ENDS = 12  # two listings fit if this many characters agree at either end
CODE_UNSHARED = 0.5  # how many code spans may differ for each one that is shared
NAMES_FROM, NAMES_WITHIN = 60, 400  # Latin words this early on one side must come this early on the other
MISFITS_APART = 6  # misfits no further apart than this mean a shift, not separate edits
HABIT_BLOCKS = 8  # a page's own ratio of sizes counts once it has about this many paragraphs
LANDMARK_CODE = 60  # the opening characters that identify a listing

# The score of a pairing, roughly as log odds. Judged by seeded dropped blocks and false `structure` errors.
SAME_KIND = 1.7  # the starting score of two blocks of one kind
OTHER_LEVEL = 1.5  # subtracted for another heading level or list depth
RESTYLED_PROSE, RESTYLED = -1.5, -3.0  # that of a paragraph with an item, and of other unlike kinds
RESTYLED_FLOOR = -3  # below this, those other kinds never pair
KNOWN = 4  # added for identical blocks or a recorded translation
SENTENCE, MOST_SENTENCES = 0.5, 2  # subtracted for each sentence that one side has more, up to this many
ONE_SIDE_EMPTY = 2  # subtracted where only one side has text
SIZE_SPREAD = 0.2  # the usual deviation of the log of the size ratio
SIZE_OUTLIER = 1.5  # past this many deviations, the penalty grows linearly and not as a square
SHARED_CLUE = 0.06  # added for each point of rarity of a shared span, number, link or name
LACKING_CLUE = 0.7  # subtracted for each such clue on one side only; twice if another block has it
SHARED_STEM = 0.04  # added for each point of rarity of a shared vocabulary word
LACKING_STEM = 0.3  # subtracted for each vocabulary word with no match
STEM_LETTERS = 4  # words that start with the same letters count as one
RARITY_POINTS, RARITY_BLOCKS = 10, 8  # rarity is points * log(1 + blocks / holders), of at least these blocks
WORST = 5.5  # no score is below minus this. Under two gaps, so two lone blocks that face each other pair up

# The costs of a path, in the same units. Judged as the scores were.
GAP, LONGER_GAP = 3.0, 1.2  # a block with no counterpart, and each further one
JOIN, FREE_JOIN = 3.6, 2.6  # taking two blocks as one, and the same where the translator joins freely
LONGER_JOIN = 1.6  # each further block of a join, and once more for list items
MOST_JOINED = 5  # blocks in one join
JOIN_SLACK = 1  # takes the place of SIZE_SLACK for a join, whose size must fit more closely
FREE_COUNTS = 2  # the translator joins freely if the block counts differ by more than this, plus the slips
BLOCKS_A_SLIP = 40  # even a faithful translation may drop, add or join one block in this many: a slip

# Items and rows out of order, and moved runs. Judged by false errors on the loosely kept corpora.
REORDER_MARGIN = 2.0  # by how much a place out of order must beat the place in order
REORDER_EVIDENCE = 1  # what the words alone must score for such a place
MOVED_COUNTS = 0.7  # the share of the longer run's blocks that the shorter must have
MOVED_SCORE, MOVED_CAP = 2, 6  # what each block must score, and the run once more; the most that one counts

# When the aligner says that it is unsure. Judged by samples of errors on the loosely kept corpora.
FIRM = 3.5  # a pairing with this score is trusted alone
FAIR = 1.5  # one with this is trusted beside another
POOR = -1.0  # one below this is a guess
LOOSE_GAPS = 3  # a pair is loosely kept with more gaps than this, plus the slips
GUESSES, GUESS_SHARE = 4, 0.5  # a run is unsure with this many guesses, if also this share of its pairings
GAP_GUESSES, GAP_GUESS_SHARE = 2, 0.25  # the same for a run with a gap
SHORT_RUN = 5  # in a loosely kept pair, one guess makes a run with a gap unsure, up to this many steps
CHANCE_PAIRINGS, CHANCE_PAIRED = 8, 0.9  # a page with this many pairings, but under this share of its steps,
CHANCE_GOOD = 0.5  # is unsure throughout if under this share of them look good

# Which block became which between two versions, and what counts as an edit. Chosen, with no fit on record.
REWRITTEN = 0.4  # how alike the words of two blocks are, if one was made from the other
REWRITTEN_ELSEWHERE = 0.6  # the same, if it has moved as well
SAME_CODE, OTHER_CODE = 0.5, -0.2  # what their inline code adds to that
SPLIT_PART = 0.8  # the share of a block's words that come from the one that it was split from
COMMON_WORD_BLOCKS = 3  # a word says nothing of that if more blocks than this have it,
COMMON_WORD_ONE_IN = 3  # and more than one in this many
SHORTEST_DOUBLED_WORD = 3  # letters; a shorter word may well be doubled on purpose
TELLING_LETTERS = 8  # fewer letters than this may be found in another block of an earlier version
UNFINISHED_WORDS = 10  # up to this many words, a source that says "soon" or "pending" is unfinished itself
