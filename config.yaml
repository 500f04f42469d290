# The defaults, which build the generated demo. Presets in workflow/presets change a few keys.
# docs/reference/configuration.md explains every key.

format_version: 4
preset: demo # that the settings started from
out: results
families: [captions] # any of captions, minimalist, cues, languages, bundle and published
experiments: [groundgram, lpcfg, concrete] # names from `recipes`, or all
seeds: [1]
splits: [dev] # add test when the settings are final
language: en # a spaCy language code, or und for a tokeniser that suits any
device: auto # auto, cpu or cuda
gpus: 1 # how many this machine's jobs may use, one each
gpu_partition: null # on Slurm, where the jobs that use a GPU go
code: [] # your own Python files, whose priors and models a recipe names as FILE:NAME

data:
  folder: null # a folder of input files, as `--data` gives
  source: demo # without a folder: demo or download
  text: [] # files of any text, in place of the training captions
  examples: [] # CoNLL-U files of corrected trees, which make the parser supervised
  translations: [] # for each file of the text, one with a line for each sentence
  glosses: [] # likewise, with a gloss for each word
  dictionary: null # a table of words with any of tag, lemma and gloss, or a LIFT file
  tag_map: null # a table from the linguist's own parts of speech to universal tags
  scores: null # a table of another system's scores, for the priors outside_spans and outside_arcs
  tiers: null # as in text=tx,translation=ft, where a file's own names do not tell
  format: null # of the training sentences; null goes by the suffix
  tokenized: false # true splits at white space alone
  letters: "" # marks that the language spells with, such as !|:
  encoding: utf-8 # of the files that have no byte-order mark
  split_sentences: false # true reads the training file as running text
  # Each file is auto (its usual place in the folder or source), a path, or null for none.
  ratings: auto
  train: {captions: auto, frames: auto}
  dev: {captions: auto, frames: auto, trees: auto, dependencies: auto}
  test: {captions: auto, frames: auto, trees: auto, dependencies: auto}
  images: null # a folder of photographs
  features: null # a .npy matrix, with a row for each training image
  columns: {image_id: null, caption: null, split: null} # null: the usual names, and no split
  ratings_columns: {word: null, score: null}
  ratings_scale: null # [most abstract, most concrete]; null is Brysbaert's 1 to 5
  hold_out: null # the share of training images for dev, where dev has no captions
  gold_punctuation: false # true scores punctuation in the gold trees, which `evaluate` never does
  raise_adpositions: null # true turns gold content heads into function heads; null follows `heads`

concreteness: norms # estimated from images, siblings from image ids, or auto: the first that can be
vision:
  model: google/siglip-base-patch16-224@7fd15f0689c79d79e38b1c2e2e2370a7bf2761ed # or a folder
  inventory: null # a YAML file or imSitu's tables; null is the everyday one
  shard_size: 128 # the most photographs in a job

vocabulary_size: 10000
vectors:
  pretrained: null # a fastText .vec or .bin file; null trains on the captions
  dimensions: 300
  epochs: 3
  window: 2 # narrow, so that words group by syntax more than by topic
cues:
  direction: auto # where heads stand: auto, initial or final
  punctuation: auto # whether `unsupervised` reads it; auto: unless the protocol is kim

# The neural parser of docs/method/parser.md
heads: function # or content, as in Universal Dependencies
encoder:
  model: FacebookAI/xlm-roberta-base # or a folder with a copy, or none
  precision: auto # 8-bit integers on an x86 CPU; or float32
  shard_size: 200000 # about how many tokens a job encodes
corpus: # for a large data.text
  encoded_tokens: 200000 # the most that the encoder reads, or null; the light model parses the rest
  shard_size: 500000 # about how many of those other tokens a job parses
transfer: # a recipe may change these
  networks: null # OUT/cues from the preset cues; null is the bundled ones
  encoder: true # false reads statistics alone
  rounds: 3 # of self-training; doubled where the encoder does not know the language
  captions: null # true uses the network for captions; null: unless there is a data.text
treebanks: # for the presets cues and languages
  folder: "{folder}/treebanks"
  field: "{folder}/field" # of small languages, with translations and glosses; or null
  leave_out: [] # treebanks or languages
  networks: 3 # trained with the encoder, and as many without
  tokens: 4000000 # that each is first trained on, from the words of `folder`
  further_tokens: 3000000 # and then from both folders, with translations and glosses
  caption_tokens: 3000000 # generated, for the one network that reads captions
  encoded_tokens: 15000 # of each source
  phrases: "{folder}/phrases" # constituency treebanks for languages, or null
  scored: test # the file of each treebank that languages scores

# Sizes and a budget for a laptop; the preset mscoco-paper has the paper's.
# These three sections hold for every experiment, except where its recipe changes them.
model:
  nonterminals: 12
  preterminals: 16
  dimensions: 96
  latent_dimensions: 32 # 0 gives the plain L-PCFG, without z
  encoder_dimensions: 64
  vocabulary_size: 2500 # model only this many of the commonest words; null for all
  grammar: true # false parses with the priors alone
  ratings: true # false hides the concreteness ratings from the priors
  kind: lpcfg # or transfer, light, or a module of pipeline_pkg/grammar/baselines
  predicts: both # or constituents, or dependencies: the half that is scored
  images: false # true trains on image vectors, and only on the captions that have one
training:
  epochs: 1
  max_sentences: 32000 # stop early; null for no limit
  batch_size: 16
  learning_rate: 0.003
  cooldown: 0.3 # the last share of training, over which the learning rate falls to 0
  beta1: 0.75
  max_gradient_norm: 3.0
  first_max_length: null # a lower limit for the first epoch, which then rises by one each time
  max_length: 20
  select: likelihood # the checkpoint to keep: likelihood, gold_f1 or last
  checks: 4 # checkpoints, evenly spaced
  dev_sentences: 1000 # used at each of them
  threads: auto # idle cores, while they help; or a number
  captions: all # or framed: only those whose image has a frame
  lean: 0.0 # how far the first rules favour branching away from the heads' side: see cues.direction
  latent_from: 0.0 # the share of training for which z is held back
  sampled_words: null # how many stand in for the emission softmax in training; null for all
parsing:
  decoder: mbr # viterbi, mbr or joint
  priors: true

evaluation:
  decoders: [] # scored besides each experiment's own
  priors: []
  protocol: su # su, shi, kim or ud
  max_words: null # a number, all, or null for the protocol's own limit

sweep: # a copy of each experiment for each value, as `--sweep KEY=A,B,C` asks
  key: null
  values: []

minimalist: # the experiments of Bruno et al. (2018)
  experiments: [1, 2, 3, 4]
  alpha: 1.0
  treebank: {train: auto, dev: auto, test: auto} # CoNLL-U; auto is ParTUT 2.2
  from_text: false # true learns OUT/lexicon.mg from the parsed data.text, as `--minimalist` asks

recipes:
  # The models of Su et al. (2021). docs/results.md says why they are not trained as it trains them.
  lpcfg:
    training: &briefly {lean: 1.0, latent_from: 0.5, sampled_words: 300}
  concrete_root:
    # The priors draw phrases to the left, onto a caption's first noun.
    training: &under_priors {<<: *briefly, lean: 2.5}
    priors:
      concreteness: {weight: 1.3, placement: root}
  concrete:
    training: *under_priors
    priors:
      concreteness: {weight: 2.0, placement: rule}
  coupling:
    training: *under_priors
    priors:
      coupling: {weight: 1.0}
      argument_coupling: {weight: 1.0}
  combined_root:
    training: *briefly
    priors:
      concreteness: {weight: 0.25, placement: root}
      coupling: {weight: 0.25, placement: root}
  combined_non_root:
    training: *under_priors
    priors:
      concreteness: {weight: 0.25, placement: rule}
      coupling: {weight: 0.25, placement: rule}

  # combined_non_root as the authors' code has it, with their optimiser and neither of our aids
  as_released:
    model: {kind: released}
    training:
      batch_size: 8
      learning_rate: 0.0005
      cooldown: 0.0
      first_max_length: 15
      select: gold_f1
      checks: 10
    parsing: {decoder: viterbi}
    priors:
      concreteness: {weight: 0.25, placement: root}
      coupling: {weight: 0.25, placement: rule}

  # Other values of the paper's two weights
  concrete_root_2:
    extends: concrete_root
    priors: {concreteness: {weight: 2}}
    also_without_priors: true
  concrete_root_3: {extends: concrete_root, priors: {concreteness: {weight: 3}}}
  coupling_2: {extends: coupling, priors: {coupling: {weight: 2}, argument_coupling: {weight: 2}}}

  # The grammar sizes of the paper's Table 2
  lpcfg_small:
    model: &small {nonterminals: 15, preterminals: 10}
    training: &framed {<<: *briefly, captions: framed}
  coupling_small:
    extends: coupling
    model: *small
    training: {captions: framed}
    control: lpcfg_small
    also_without_priors: true
  lpcfg_medium:
    model: {nonterminals: 15, preterminals: 20}
    training: *framed
  lpcfg_large:
    model: &large {nonterminals: 20, preterminals: 25}
    training: *briefly
  concrete_large:
    extends: concrete_root
    model: *large
    control: lpcfg_large
    also_without_priors: true

  # The systems that the paper compares with
  dmv:
    model: {kind: dmv, predicts: dependencies, preterminals: 45, vocabulary_size: null}
    training: {epochs: 10, select: last} # rounds of EM
    parsing: {decoder: viterbi}
  vgnsl:
    model: {kind: vgnsl, predicts: constituents, images: true}
    training: {epochs: 30, batch_size: 32, beta1: 0.9, max_gradient_norm: 2, select: last}
    parsing: {decoder: viterbi}
    control: cpcfg
  kojima: {extends: vgnsl, model: {kind: kojima}}
  cpcfg:
    model: {kind: cpcfg, predicts: constituents, nonterminals: 30, preterminals: 60}
    training: {<<: *framed, lean: 4.0}
  vcpcfg: {extends: cpcfg, model: {kind: vcpcfg, images: true}, control: cpcfg}

  # A small grammar that starts from the cues of docs/method/cues.md. The weights were chosen on dev.
  groundgram:
    model: &groundgram_model
      nonterminals: 12
      preterminals: 32
      dimensions: 96
      latent_dimensions: 0
      vocabulary_size: 5000
    training: &groundgram_training
      epochs: 3 # for a small corpus; a large one reaches max_sentences first
      max_sentences: 20000
      batch_size: 16
      learning_rate: 0.003
      cooldown: 0.5
      first_max_length: null
      select: last
      checks: 4
    parsing: {decoder: joint}
    priors:
      end: {weight: 2.5, <<: &fade {fade_from: 0.3, fade_until: 0.7, fade_to: 0.4}}
      branch: {weight: 2, <<: *fade}
      late: {weight: 6, <<: *fade}
      complement: {weight: 3, <<: *fade}
      single: {weight: 2, <<: *fade}
      linked: {weight: 1.5, <<: *fade}
      adjunct: {weight: 3, <<: *fade}
      nearest: {weight: 3, <<: *fade}
      conjunction: {weight: 4, <<: *fade}
      conjuncts: {weight: 10, <<: *fade}
      short_conjunct: {weight: 3, <<: *fade}
      finite: {weight: 7, <<: *fade}
      auxiliary: {weight: 2.5, <<: *fade}
      objects_first: {weight: 6, <<: *fade}
      subject: {weight: 3, <<: *fade}
  ensemble:
    ensemble: {of: groundgram, size: 5} # seed N averages the seeds N to N + 4
    parsing: {decoder: joint}
  distilled: # one grammar, taught by the ensemble, that needs no cue to parse
    model: *groundgram_model
    training: *groundgram_training
    parsing: {decoder: joint, priors: false}
    teacher: ensemble
    priors:
      teacher: {weight: 3}

  # For any text, from where it pauses. The weights were chosen on dev, and serve every language.
  unsupervised:
    model:
      nonterminals: 12
      preterminals: 32
      dimensions: 64
      latent_dimensions: 0
      vocabulary_size: 5000
    training:
      epochs: 4
      max_sentences: 50000
      batch_size: 16
      learning_rate: 0.005
      cooldown: 0.5
      first_max_length: null
      max_length: 20
      sampled_words: 300
      select: last
      checks: 1
    parsing: {decoder: mbr}
    priors:
      punctuation: {weight: 2}
      branching: {weight: 1.5, <<: &early_fade {fade_from: 0.15, fade_until: 0.5, fade_to: 0.4}}
      closing: {weight: 1, <<: *early_fade}
      opening: {weight: 2.6, <<: *early_fade}
      cohesion: {weight: 0.6, <<: *early_fade}
      chunk: {weight: 3, <<: *early_fade}
      content: {weight: 1}
      leading: {weight: 0.5}

  # The neural parser, which is trained on other languages' gold trees: docs/method/parser.md
  transfer:
    model:
      kind: transfer
      grammar: false # true trains a grammar beside it, for which the rest of this recipe is
      nonterminals: 8
      preterminals: 16
      dimensions: 48
      latent_dimensions: 0
      vocabulary_size: 2500
    training:
      epochs: 3
      max_sentences: 3000
      batch_size: 8
      learning_rate: 0.01
      cooldown: 0.5
      first_max_length: null
      max_length: 25
      select: last
      checks: 1
    parsing: {decoder: mbr} # its brackets need not fit its heads
    priors:
      learnt_arcs: {weight: 2}
      learnt_spans: {weight: 2}
  light: # one small network, taught by transfer, that parses without the encoder
    teacher: transfer
    model: {kind: light, grammar: false}
    training: {epochs: 10, max_sentences: 36000, batch_size: 32, learning_rate: 0.003, select: last}
    parsing: {decoder: joint}
  # The best on English captions: the cues, the neural parser and concreteness. Chosen on dev.
  grounded:
    extends: groundgram
    priors:
      learnt_arcs: {weight: 1}
      learnt_spans: {weight: 3}
      conjunction: {weight: 25} # the parser attaches it as UD does, to the second conjunct

  # Trivial parsers
  previous_word: # also right-branching
    model: {grammar: false}
    parsing: {decoder: viterbi}
    priors:
      previous_word: {weight: 1}
  next_word: # also left-branching
    model: {grammar: false}
    parsing: {decoder: viterbi}
    priors:
      next_word: {weight: 1}
  right_branching: {extends: previous_word, model: {predicts: constituents}}
  left_branching: {extends: next_word, model: {predicts: constituents}}
  random:
    model: {kind: random, grammar: false}
    parsing: {decoder: viterbi}
  best_binary: # a ceiling, read off the gold trees
    model: {kind: oracle, predicts: constituents}
