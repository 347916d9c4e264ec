"""The one grammar of typed mathematics: answers, formulas, worths and step ids."""
