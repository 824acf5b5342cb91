"""Fits a linear classifier to the vectors of a few labelled entities, and applies it to others."""

import json

import numpy as np

vectors = np.load("dbpedia.npy")
with open("dbpedia.labels.json", encoding="utf-8") as file:
    row = {label: at for at, label in enumerate(json.load(file))}


def features(labels):
    return vectors[[row[label] for label in labels]]


known = {":The_Beatles": "band", ":Queen_(band)": "band", ":Liverpool": "city", ":Seattle": "city"}
classes = sorted(set(known.values()))
targets = np.array([[each == name for name in classes] for each in known.values()], dtype=float)
weights = np.linalg.lstsq(features(known), targets, rcond=None)[0]

asked = [":Radiohead", ":Pearl_Jam", ":Dublin", ":Stockholm"]
for label, scores in zip(asked, features(asked) @ weights):
    print(label, classes[scores.argmax()])
