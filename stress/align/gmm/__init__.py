"""GMM-HMM acoustic models: trained by Kaldi through kalpy, and used without either."""
