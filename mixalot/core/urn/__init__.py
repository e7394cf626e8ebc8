"""The paper's family of models, in which tokens are draws from an urn."""
