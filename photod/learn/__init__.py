"""VQ-Bayes and its tools (Vailaya, 2000, chapters 3 and 6): arrays in, arrays out.

Predicting needs NumPy alone. The modules that fit (`lvq`, `discriminant`, `fit`) also import scikit-learn and SciPy.
"""
