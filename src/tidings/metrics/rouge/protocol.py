"""The numbers by which Python and the kernels understand each other."""

# Texts are valid UTF-8, each followed by END. The kernels read whole blocks, so PADDING follows the last.
END = 0xFF
BLOCK = 64
PADDING = bytes([END]) * BLOCK

# A plan is an array of doubles: these settings, then a kind and its argument for each measure.
TOKENS, STEM, STOPWORDS, COMBINE, ALPHA, VIEWS, MEASURES, FIRST_MEASURE = range(8)

TOKEN_MODES = ("unicode", "ascii", "whitespace")
UNICODE, ASCII, WHITESPACE = range(3)

# STEM is a sum of these.
PORTER, EXCEPTIONS, SHORT_WORDS_TOO = 1, 2, 4

COMBINATIONS = ("pooled", "best", "best-f", "mean", "jackknife", "jackknife-best")
POOLED, BEST, BEST_F, MEAN, JACKKNIFE, JACKKNIFE_BEST, COUNTS = range(7)

NGRAMS, SKIP_BIGRAMS, SKIP_BIGRAMS_AND_WORDS, LCS, UNION_LCS, WEIGHTED_LCS = range(6)

# A result has a column for each candidate: these rows, then recall, precision and F for each measure.
# With COUNTS, the three are the hits, the candidate's size and the (one) reference's size.
# NOTED counts characters: the letters that ASCII tokens dropped; for Unicode tokens, those that may compose.
CANDIDATE_WORDS, FEWEST_REFERENCE_WORDS, MOST_WORDS, NOTED, FIRST_SCORE = range(5)

# What a call returns: a sum of these.
SAW_EMPTY, SAW_NOTED, TOO_LONG, OUT_OF_MEMORY = 1, 2, 4, 8

MOST_BYTES = 100_000_000  # in a candidate and its references; keeps every token id within 29 bits
MOST_ALIGNED_WORDS = 250_000  # in a text, for the measures whose time is quadratic
FOLDED_GROWTH = 5  # no character is more than this many times longer once folded, spaced and stemmed
