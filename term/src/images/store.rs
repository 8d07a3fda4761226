//! The images that a terminal keeps and their placements, within the limits.

use std::collections::{BTreeMap, BTreeSet};
use std::sync::Arc;

use super::{Bitmap, Framed, Protocol};
use crate::limits::{IMAGE_MEMORY, MAX_IMAGES};

/// Names an image or a placement. A newer one has a higher key, and none is used twice, so a mark
/// that outlives its placement means nothing.
pub type Key = u64;

pub struct Stored {
    pub bitmap: Arc<Bitmap>,
    /// Kitty's id for it. With 0 nothing can refer to it, and it goes with its last placement.
    pub id: u32,
    /// Kitty's number for it, which unlike an id need not be unique.
    pub number: u32,
}

/// One showing of an image.
pub struct Placement {
    pub image: Key,
    pub protocol: Protocol,
    pub framed: Arc<Framed>,
    /// Kitty's id for it among the placements of its image, or 0.
    pub id: u32,
    pub z: i32,
    pub site: Site,
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Site {
    /// On the cells that have its marks, from this column on.
    Cells { col: u16, is_alternate: bool },
    /// Wherever the program prints kitty's placeholder characters for it.
    Placeholders,
}

#[derive(Default)]
pub struct Store {
    pub images: BTreeMap<Key, Stored>,
    pub placements: BTreeMap<Key, Placement>,
    last_key: Key,
}

impl Store {
    pub fn add_image(&mut self, image: Stored) -> Key {
        self.last_key += 1;
        self.images.insert(self.last_key, image);
        self.last_key
    }

    pub fn add_placement(&mut self, placement: Placement) -> Key {
        self.last_key += 1;
        self.placements.insert(self.last_key, placement);
        self.last_key
    }

    /// The key that was given out last.
    pub fn newest(&self) -> Key {
        self.last_key
    }

    /// The newest image that `matches`.
    pub fn find(&self, matches: impl Fn(&Stored) -> bool) -> Option<Key> {
        self.images.iter().rev().find(|(_, image)| matches(image)).map(|(key, _)| *key)
    }

    /// Removes an image, and returns its placements.
    pub fn remove_image(&mut self, image: Key) -> Vec<Placement> {
        self.images.remove(&image);
        self.placements.extract_if(.., |_, it| it.image == image).map(|(_, it)| it).collect()
    }

    /// The images that have a placement.
    pub fn placed(&self) -> BTreeSet<Key> {
        self.placements.values().map(|placement| placement.image).collect()
    }

    /// Frees what nothing can show again, and then the oldest until the rest is within the limits.
    /// Returns the placements that this cost.
    pub fn shrink(&mut self) -> Vec<Placement> {
        let mut lost = Vec::new();
        while self.placements.len() > MAX_IMAGES {
            lost.extend(self.placements.pop_first().map(|(_, placement)| placement));
        }
        let placed = self.placed();
        self.images.retain(|key, image| image.id != 0 || placed.contains(key));
        let mut bytes: usize = self.images.values().map(|image| image.bitmap.bytes()).sum();
        while bytes > IMAGE_MEMORY || self.images.len() > MAX_IMAGES {
            // The newest is spared, since it was sent in order to be placed next.
            let older = self.images.iter().rev().skip(1);
            let Some((&key, image)) = older.min_by_key(|(key, _)| (placed.contains(key), **key))
            else {
                break;
            };
            bytes -= image.bitmap.bytes();
            lost.extend(self.remove_image(key));
        }
        lost
    }
}
