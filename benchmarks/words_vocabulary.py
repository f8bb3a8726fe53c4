"""Rebuild photod/features/vocabulary.npz: the usual word, the usual picture, and the themes that name events.

python -m benchmarks.words_vocabulary PHOTO...

The photos should be a few thousand of all everyday kinds. Stored embeddings stay valid.
"""

import argparse
from pathlib import Path

import numpy as np

from photod.features.siglip import PictureTower, TextTower
from photod.features.weights import siglip_files
from photod.features.word_embedding import embeddings_to_bytes
from photod.features.word_matching import FILE, Vocabulary
from photod.learn.records import to_arrays
from photod.media.read import read_photo

THEMES = """
    beach, coast, harbour, lake, river, waterfall, canyon, desert, mountains, glacier, volcano, cave, forest,
    jungle, countryside, farm, vineyard, garden, park, playground, snow, autumn leaves, blossom, flowers, sunset,
    northern lights, night sky, fireworks, old town, city skyline, street, village, market, castle, palace, ruins,
    church, temple, mosque, cemetery, bridge, lighthouse, monument, museum, art gallery, library, zoo, aquarium,
    amusement park, funfair, circus, swimming pool, stadium, airport, railway station, construction site, factory,
    workshop, laboratory, office, classroom, hospital, restaurant, café, bar, shopping, kitchen, wedding, birthday,
    christmas, halloween, easter, graduation, baptism, party, parade, carnival, demonstration, concert, theatre,
    dancing, conference, meeting, exhibition, dinner, picnic, barbecue, cooking, baking, food, camping, hiking,
    climbing, cycling, running, skiing, snowboarding, sledging, ice skating, skateboarding, surfing, swimming,
    diving, sailing, kayaking, fishing, boat trip, road trip, safari, horse riding, football, basketball, baseball,
    tennis, golf, volleyball, hockey, rugby, cricket, gymnastics, martial arts, motor racing, air show, board game,
    crafts, gardening, renovation, baby, dog, cat, birds, horses, cows, sheep, butterflies, cars, motorcycles,
    trains, aeroplanes, boats, robots, sculpture, graffiti, documents
"""
OTHER_WORDS = """
    man, woman, child, boy, girl, family, couple, friends, crowd, old man, old woman, portrait, selfie, group photo,
    hands, feet, face, person sitting, person standing, person walking, eating, sleeping, reading, working, playing,
    talking, smiling, jumping, speech, uniform, costume, dress, suit, hat, shoes, glasses, jewellery, bag, suitcase,
    umbrella, house, building, tower, skyscraper, door, window, wall, roof, stairs, fence, balcony, fountain,
    statue, road, motorway, path, pavement, car park, tunnel, sign, traffic light, street lamp, bench, flag, clock,
    shop, hotel, living room, bedroom, bathroom, dining room, corridor, garage, hall, stage, table, chair, sofa,
    bed, desk, shelves, lamp, mirror, curtain, fireplace, sink, toilet, oven, fridge, washing machine, television,
    computer, laptop, phone, camera, keyboard, book, painting, drawing, poster, map, screenshot, receipt,
    whiteboard, toy, doll, ball, balloon, kite, gift, candle, vase, bottle, cup, plate, bowl, knife, tools, machine,
    box, guitar, piano, drums, breakfast, bread, sandwich, pizza, pasta, soup, salad, meat, seafood, cheese,
    vegetables, fruit, cake, dessert, ice cream, coffee, wine, beer, bicycle, bus, lorry, van, tram, tractor, ship,
    helicopter, tent, sky, clouds, sun, moon, fog, rain, rainbow, fire, night, sea, waves, water, pond, island,
    cliff, rocks, sand, ice, hills, valley, field, grass, tree, palm trees, bush, leaves, houseplant, mushroom,
    landscape, aerial view, animal, pig, goat, chicken, duck, rabbit, squirrel, deer, bear, lion, elephant, giraffe,
    zebra, monkey, fish, dolphin, turtle, lizard, frog, insect, spider, pattern, shadow, reflection, lights,
    close-up, blurry photo, black and white photo
"""


def write_vocabulary(embed_text, pictures):
    themes, others = ([word.strip() for word in words.split(",")] for words in (THEMES, OTHER_WORDS))
    words = np.array([embed_text(word) for word in themes + others])
    stored = np.frombuffer(embeddings_to_bytes(words[: len(themes)]), np.uint8)
    vocabulary = Vocabulary(words.mean(axis=0), np.mean(pictures, axis=0), np.array(themes), stored)
    np.savez_compressed(FILE, **to_arrays(vocabulary))


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("photos", type=Path, nargs="+")
    paths, files = parser.parse_args().photos, siglip_files(None)
    tower = PictureTower(files)
    write_vocabulary(TextTower(files).embed, [tower.embed(read_photo(path).pixels) for path in paths])
