# The default inventory: everyday situations, in English. docs/guides/photographs.md explains the format.
nouns:
  person: [man, woman, boy, girl, child, baby, person, people, player]
  pet: [dog, cat, puppy, kitten]
  animal: [horse, cow, sheep, goat, pig, elephant, giraffe, zebra, bear, deer, lion, monkey, bird, duck, chicken, fish]
  mount: [horse, elephant, bike, motorcycle, skateboard, surfboard, snowboard, scooter, wave, skis]
  vehicle: [car, bus, truck, train, motorcycle, bike, van, tractor, boat, airplane]
  flier: [airplane, jet, helicopter, kite, bird, balloon]
  craft: [boat, ship, canoe]
  food: [food, pizza, sandwich, cake, donut, bread, cookie, salad, soup, rice, pasta, meat, egg, cheese, fruit, banana, apple, orange, vegetables, broccoli, carrot]
  fodder: [grass, leaves, hay]
  drink: [water, wine, beer, coffee, juice]
  dish: [plate, bowl, cup, glass, bottle, pan, pot, tray, box, basket, vase]
  utensil: [knife, fork, spoon, scissors]
  seat: [chair, bench, couch, bed, floor, ground, grass]
  surface: [table, desk, counter, shelf, floor, wall]
  fitting: [toilet, sink, mirror, shower, bathtub, stove, oven, refrigerator, microwave, cabinets, window, door, lamp, television, fireplace]
  device: [phone, laptop, computer, keyboard, camera, television, remote, controller]
  thing: [umbrella, bag, suitcase, backpack, book, newspaper, flowers, toy, teddy bear, clock, toothbrush, picture, guitar]
  clothing: [hat, helmet, shirt, jacket, suit, tie, dress, glasses, uniform]
  game: [tennis, baseball, soccer, basketball, frisbee, video game, guitar, piano]
  missile: [ball, frisbee, baseball]
  bat: [racket, bat]
  structure: [sign, traffic light, hydrant, pole, tower, clock, building, church, house, bridge, fence, statue, tree]
  room: [room, kitchen, bathroom, bedroom, living room, office, restaurant, store]
  town: [street, road, sidewalk, city, park, market, station, tracks, airport, runway, parking lot]
  country: [field, grass, forest, mountain, hill, garden, zoo, snow, beach]
  waters: [water, ocean, lake, river, pool, harbor]
  ground: [court, field, park, ramp, beach]
  slope: [slope, snow, mountain, hill]
  air: [sky, air]
  outdoors: [town, country, waters]
  anywhere: [room, town, country, waters, ground]
  being: [person, pet, animal]
  item: [food, dish, device, thing]

verbs:
  sitting:
    scenes: [a person sitting, people sitting at a table, a pet sitting, a bird sitting on a branch, food sitting on a table, things sitting on a desk]
    roles: {agent: [being, item], support: [seat, surface, dish], place: anywhere}
  standing:
    scenes: [a person standing, people standing together, an animal standing]
    roles: {agent: being, neighbour: [structure, vehicle, fitting, surface], place: anywhere}
  lying:
    scenes: [a person lying down, an animal lying down]
    roles: {agent: being, support: seat, place: anywhere}
  sleeping:
    roles: {agent: being, support: seat}
  walking:
    scenes: [people walking, animals walking]
    roles: {agent: being, place: outdoors}
  running:
    roles: {agent: being, place: [outdoors, ground]}
  jumping:
    roles: {agent: being, place: [air, ground, country]}
  climbing:
    roles: {agent: being, obstacle: [structure, slope]}
  dancing:
    roles: {agent: person, place: anywhere}
  swimming:
    roles: {agent: being, place: waters}
  surfing:
    roles: {agent: person, vehicle: [surfboard, wave], place: waters}
  skiing:
    roles: {agent: person, place: slope}
  riding:
    scenes: [a person riding a bike, a person riding a motorcycle, a person riding an animal, a person riding a board]
    roles: {agent: person, vehicle: mount, place: [outdoors, ground]}
  driving:
    scenes: [a vehicle driving down a road]
    roles: {vehicle: vehicle, place: outdoors}
  traveling:
    scenes: [a train traveling]
    roles: {vehicle: vehicle, place: outdoors}
  parked:
    scenes: [a parked vehicle, a parked airplane]
    roles: {vehicle: vehicle, place: outdoors}
  flying:
    scenes: [something flying in the sky, people flying kites]
    roles: {item: flier, place: [air, outdoors]}
  floating:
    scenes: [a boat floating]
    roles: {item: [craft, animal], place: waters}
  waiting:
    scenes: [people waiting]
    roles: {agent: person, place: town}
  holding:
    scenes: [a person holding something, a hand holding something, a person holding an umbrella]
    roles: {agent: person, item: [item, bat, missile, pet, utensil], place: anywhere}
  carrying:
    roles: {agent: person, item: [thing, surfboard, skis], place: outdoors}
  pulling:
    scenes: [an animal pulling a cart]
    roles: {agent: [being, vehicle], item: [cart, vehicle], place: outdoors}
  wearing:
    scenes: [a person wearing an outfit]
    roles: {agent: [person, pet], clothing: clothing}
  posing:
    scenes: [people posing for a picture]
    roles: {agent: person, place: anywhere}
  smiling:
    roles: {agent: person, place: anywhere}
  looking:
    scenes: [a person looking at something, an animal looking at the camera]
    roles: {agent: being, item: [device, fitting], place: anywhere}
  watching:
    roles: {agent: being, item: [game, television], place: anywhere}
  talking:
    scenes: [a person talking on a phone, people talking]
    roles: {agent: person, tool: [phone, microphone], place: anywhere}
  reading:
    roles: {agent: person, item: [book, newspaper], place: anywhere}
  working:
    roles: {agent: person, tool: [device, utensil], place: anywhere}
  using:
    scenes: [a person using a computer]
    roles: {agent: person, tool: device, place: room}
  playing:
    scenes: [people playing a sport, people playing a video game, children playing, animals playing, a person playing music]
    roles: {agent: being, game: game, place: [ground, room]}
  throwing:
    roles: {agent: person, item: missile, place: ground}
  catching:
    roles: {agent: [person, pet], item: missile, place: ground}
  hitting:
    scenes: [a player hitting a ball]
    roles: {agent: person, item: missile, tool: bat, place: ground}
  swinging:
    scenes: [a player swinging a bat]
    roles: {agent: person, tool: bat, place: ground}
  kicking:
    roles: {agent: person, item: missile, place: ground}
  eating:
    scenes: [a person eating, an animal eating]
    roles: {agent: being, food: [food, fodder], place: anywhere}
  grazing:
    scenes: [animals grazing]
    roles: {agent: animal, food: fodder, place: country}
  drinking:
    roles: {agent: being, liquid: drink, container: dish}
  feeding:
    scenes: [a person feeding an animal]
    roles: {agent: person, eater: [pet, animal], place: anywhere}
  cooking:
    roles: {agent: person, food: food, container: dish, place: room}
  preparing:
    scenes: [people preparing food]
    roles: {agent: person, food: food, place: room}
  cutting:
    roles: {agent: person, item: food, tool: utensil}
  washing:
    roles: {agent: person, item: [dish, vehicle, pet], place: anywhere}
  brushing:
    roles: {agent: person, item: [teeth, hair], place: room}
  selling:
    roles: {agent: person, item: item, place: [market, store, street]}
  filled:
    scenes: [a container filled with things, a room filled with furniture]
    roles: {container: [dish, room], content: [item, fitting]}
  topped:
    scenes: [a dish topped with food]
    roles: {base: [dish, surface, food], topping: food}
  covered:
    scenes: [a landscape covered in snow]
    roles: {item: [country, town], cover: [snow, leaves, grass]}
  hanging:
    scenes: [a sign hanging]
    roles: {item: [structure, thing], support: [structure, surface]}
  having:
    scenes: [a kitchen that has appliances, a bathroom that has fixtures, a building that has a tower]
    roles: {whole: [room, structure], part: [fitting, structure, seat], detail: [fitting, surface]}
