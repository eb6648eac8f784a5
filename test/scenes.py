"""Rendered cases whose answer is known: each builds its parts and the face's box at a range."""

from depthface_ros.boxes import Box
from depthface_ros.demo.scene.hall import Shot
from depthface_ros.demo.scene.meshes import (
    HEAD_RADII,
    bent,
    block,
    cutout,
    ellipsoid,
    person,
    picture,
    placed,
    pose,
    room,
    standee,
    torso,
)
from depthface_ros.demo.scene.rendering import KINECT, face_box, render

GREY, SKIN = (150, 150, 150), (125, 150, 195)
DARK = (30, 35, 50)
# It hangs level with the face, on both sides and above.
LONG_HAIR = [*(ellipsoid((0.05, 0.24, 0.05), (x, 0.07, 0.06), DARK) for x in (-0.1, 0.1)),
             ellipsoid((0.11, 0.06, 0.08), (0, -0.115, 0.09), DARK)]


def scene(parts, z, wall=1.5, scale=1.0, x=0.0, y=0.0, **angles):
    """Parts at range z, before a wall that much further away, and the box round their face."""
    where = pose((x, y, z), **angles)
    background = room(z + wall) if wall else []
    return placed(parts, where, scale) + background, face_box(where, scale).clipped(
        Box(0, 0, 640, 480)
    )


def profile(z):
    turned = placed(person(), pose((0.095, 0, HEAD_RADII[0]), yaw=-90))
    parts, box = scene(turned, z)
    return parts, box.moved(0.03 * KINECT.fx / z, 0)


def behind(thing):
    return lambda z: scene([*person(), thing], z)


PEOPLE = {
    'standing': lambda z: scene(person(), z),
    'nothing_in_range_behind': lambda z: scene(person(), z, wall=None),
    'profile': profile,
    'against_a_wall': lambda z: scene(person(), z, wall=0.2),
    'headrest': behind(block((0.4, 0.5, 0.1), (0, 0, 0.19), GREY)),
    'seated': lambda z: scene([*person(), block((0.6, 1.2, 0.1), (0, 0.3, 0.25), GREY),
                               block((1.5, 0.05, 0.5), (0, 0.4, -0.2), GREY)], z, pitch=-15),
    'lying_in_a_pillow': lambda z: scene([*person(), block((2, 3, 0.1), (0, 0, 0.16), GREY)], z,
                                         roll=90, pitch=-25),
    'child': lambda z: scene(person(), z, scale=0.7),
    'child_against_a_wall': lambda z: scene(person(), z, scale=0.7, wall=0.14),
    'cut_by_the_side': lambda z: scene(person(), z, x=0.6 * z),
    'cut_by_the_top': lambda z: scene(person(), z, y=-0.45 * z),
    'behind_a_monitor': behind(block((0.6, 0.4, 0.02), (0, 0.21, -0.25), GREY)),
    'behind_a_book': behind(block((0.3, 0.3, 0.02), (0, 0.16, -0.06), GREY)),
    'hand_on_the_mouth': behind(ellipsoid((0.07, 0.04, 0.02), (0, 0.05, -0.02), SKIN)),
    'cheek_to_cheek': lambda z: scene(person() + placed(person(), pose((0.16, 0, 0))), z),
    'long_hair': lambda z: scene(person() + LONG_HAIR, z),
    'long_hair_against_a_wall': lambda z: scene(person() + LONG_HAIR, z, wall=0.24),
    'hood': behind(ellipsoid((0.135, 0.165, 0.11), (0, -0.005, 0.125), DARK)),
    'scarf': lambda z: scene([*person(), ellipsoid((0.105, 0.135, 0.1), (0, 0, 0.11), DARK),
                              ellipsoid((0.14, 0.07, 0.11), (0, 0.14, 0.1), DARK)], z),
    'hat': behind(ellipsoid((0.17, 0.02, 0.17), (0, -0.09, 0.1), DARK)),
    'head_above_a_counter': behind(block((1.5, 1, 0.05), (0, 0.62, -0.2), GREY)),
    'rolled_camera': lambda z: scene(person(), z, roll=45),
}

PICTURES = {
    'on_a_wall': lambda z: scene(picture(), z, wall=0.003),
    'on_a_slanted_wall': lambda z: scene(picture() + room(0.003)[:1], z, wall=None, yaw=45),
    'giant': lambda z: scene(picture(), z, wall=0.01, scale=2.6),
    'small': lambda z: scene(picture(), z, wall=0.003, scale=0.4),
    'held': lambda z: scene(picture() + placed(person(), pose((0, 0, 0.3))), z),
    'held_tilted': lambda z: scene(picture(0.23, 0.3), z, yaw=30, pitch=20, roll=10),
    'on_a_shirt': lambda z: scene(torso(None), z, scale=0.9),
    'on_a_screen': lambda z: scene(
        [*picture(0.5, 0.28), block((0.54, 0.32, 0.04), (0, 0, 0.025), (20, 20, 20))], z, yaw=-20),
}

#: These need a nearer or quieter sensor to be rejected, but must never be checked.
HARD_PICTURES = {
    'standee': lambda z: scene(standee(), z),
    'turned_standee': lambda z: scene(standee(), z, yaw=30),
    'standee_near_a_wall': lambda z: scene(standee(), z, wall=0.12),
    'standee_off_a_wall': lambda z: scene(standee(), z, wall=0.2),
    'cut_out': lambda z: cut_out(z),
    'small_print': lambda z: scene(picture(0.2, 0.25) + placed(person(), pose((0, 0, 0.25))), z),
    'small_print_on_a_chest': lambda z: scene(
        picture(0.2, 0.25) + placed(person(), pose((0, -0.42, 0.04))), z),
    'bent': lambda z: scene(bent(0.3, 0.36, 0.18), z),
    'bent_small_print': lambda z: scene(bent(0.2, 0.25, 0.2), z),
    'above_a_monitor': lambda z: scene(
        [*picture(), block((0.6, 0.4, 0.02), (0, 0.29, -0.15), GREY)], z, wall=0.003),
    'above_a_shelf': lambda z: scene(
        [*picture(), block((0.8, 0.3, 0.12), (0, 0.27, -0.06), GREY)], z, wall=0.003),
    'at_the_edge': lambda z: scene(picture(), z, wall=0.003, x=0.595 * z),
}


def cut_out(z, **angles):
    return scene(cutout() + placed(person(), pose((0, 0, 0.25))), z, **angles)


def between_posters(frames):
    """A person walks at 1.3 m, before a wall with a life-size poster and a giant one."""
    life_size, giant = pose((-0.85, -0.3, 2.196)), pose((0.72, -0.2, 2.19))
    fixed = [*room(2.2), *placed(picture(0.4, 0.38), life_size), *placed(picture(), giant, 3.2)]
    for index in range(frames):
        walker = pose((-0.3 + 0.2 * index / 30, -0.15, 1.3))
        yield Shot(render(fixed + placed(person(), walker), seed=index), [face_box(walker)],
                   [face_box(life_size), face_box(giant, 3.2)])
