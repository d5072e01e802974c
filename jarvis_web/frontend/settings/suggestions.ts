// What a list offers while one types, by the setting's key. These are the common entries, and others are accepted too.

const ARXIV = {
  "astro-ph": "Astrophysics",
  "cond-mat": "Condensed matter",
  cs: "All of computer science",
  "cs.AI": "Artificial intelligence",
  "cs.CL": "Computation and language",
  "cs.CR": "Cryptography and security",
  "cs.CV": "Computer vision",
  "cs.CY": "Computers and society",
  "cs.DB": "Databases",
  "cs.DC": "Distributed computing",
  "cs.DS": "Data structures and algorithms",
  "cs.HC": "Human-computer interaction",
  "cs.IR": "Information retrieval",
  "cs.LG": "Machine learning",
  "cs.NE": "Neural and evolutionary computing",
  "cs.PL": "Programming languages",
  "cs.RO": "Robotics",
  "cs.SE": "Software engineering",
  econ: "Economics",
  eess: "Electrical engineering and systems science",
  "gr-qc": "General relativity and quantum cosmology",
  "hep-ex": "High energy physics: experiment",
  "hep-ph": "High energy physics: phenomenology",
  "hep-th": "High energy physics: theory",
  math: "All of mathematics",
  "math-ph": "Mathematical physics",
  nlin: "Nonlinear sciences",
  "nucl-ex": "Nuclear experiment",
  "nucl-th": "Nuclear theory",
  physics: "Other physics",
  "q-bio": "All of quantitative biology",
  "q-bio.BM": "Biomolecules",
  "q-bio.GN": "Genomics",
  "q-bio.NC": "Neurons and cognition",
  "q-bio.PE": "Populations and evolution",
  "q-bio.QM": "Quantitative methods",
  "q-fin": "Quantitative finance",
  "quant-ph": "Quantum physics",
  stat: "All of statistics",
  "stat.AP": "Applied statistics",
  "stat.ME": "Statistical methodology",
  "stat.ML": "Statistical machine learning",
};

const BIORXIV = `
  animal behavior and cognition, biochemistry, bioengineering, bioinformatics, biophysics, cancer biology,
  cell biology, developmental biology, ecology, evolutionary biology, genetics, genomics, immunology,
  microbiology, molecular biology, neuroscience, paleontology, pathology, pharmacology and toxicology,
  physiology, plant biology, scientific communication and education, synthetic biology, systems biology, zoology`;

const MEDRXIV = `
  addiction medicine, allergy and immunology, anesthesia, cardiovascular medicine, dentistry and oral medicine,
  dermatology, emergency medicine, endocrinology, epidemiology, gastroenterology, genetic and genomic medicine,
  geriatric medicine, health economics, health informatics, health policy, hematology, infectious diseases,
  intensive care and critical care medicine, medical education, nephrology, neurology, nursing, nutrition,
  obstetrics and gynecology, oncology, ophthalmology, orthopedics, pathology, pediatrics,
  pharmacology and therapeutics, primary care research, psychiatry and clinical psychology,
  public and global health, radiology and imaging, respiratory medicine, rheumatology, sports medicine, surgery,
  urology`;

const withoutMeanings = (names: string) => Object.fromEntries(names.split(",").map((name) => [name.trim(), ""]));

/** Each entry, with its meaning if its name does not say it. */
export const SUGGESTIONS: Record<string, Record<string, string>> = {
  "digest.arxiv_categories": ARXIV,
  "digest.biorxiv_categories": withoutMeanings(BIORXIV),
  "digest.medrxiv_categories": withoutMeanings(MEDRXIV),
};
