//! Follows a path through a revision, one name at a time, with links and submodules as they were.

use std::collections::{BTreeMap, HashMap};
use std::ffi::{OsStr, OsString};
use std::io;
use std::path::{Component, Path, PathBuf};
use std::sync::Arc;

use lockstep_core::Canonical;

use super::repository::Repositories;
use super::store::{Kind, Store, Tree};
use crate::paths::{HAS_OTHER_SPELLINGS, MAX_LINKS};

/// What was at a path.
#[derive(Clone)]
pub(super) enum Node {
    /// The revision says nothing of it, so today's stands in.
    Outside,
    Missing,
    File(Object),
    Folder(Object),
    /// A submodule whose commit is not at hand.
    Unreadable,
}

#[derive(Clone)]
pub(super) struct Object {
    pub(super) store: Arc<dyn Store>,
    pub(super) id: OsString,
}

/// An absolute path with no links in it, and what was at each of its parts.
#[derive(Clone, Default)]
pub(super) struct Place {
    pub(super) path: PathBuf,
    nodes: Vec<Node>,
}

impl Place {
    pub(super) fn node(&self) -> &Node {
        self.nodes.last().unwrap_or(&Node::Outside)
    }

    /// The parts of the path that the revision lacks, the longest first.
    pub(super) fn missing_parts(&self) -> impl Iterator<Item = &Path> {
        let missing = self.nodes.iter().rev().take_while(|node| matches!(node, Node::Missing));
        self.path.ancestors().take(missing.count())
    }

    /// The store of the nearest folder on the way that the revision has.
    pub(super) fn store(&self) -> Option<&dyn Store> {
        self.nodes.iter().rev().find_map(|node| match node {
            Node::Folder(folder) => Some(&*folder.store),
            _ => None,
        })
    }
}

/// What to serve for a path that the revision lacks.
pub(super) enum StandIn {
    /// What is there today.
    Today,
    /// What the revision has at this absolute path.
    Moved(PathBuf),
}

pub(super) struct Walker<'a> {
    top: Object,
    repositories: &'a Repositories,
    trees: HashMap<OsString, Arc<Tree>>,
    pub(super) stand_ins: HashMap<PathBuf, StandIn>,
    /// The submodules that have been entered, by their folders.
    pub(super) submodules: BTreeMap<PathBuf, Node>,
    /// Those whose commit is not at hand, each with whether something in it was asked for by name.
    pub(super) unreadable_submodules: BTreeMap<PathBuf, bool>,
}

impl<'a> Walker<'a> {
    pub(super) fn new(top: Object, repositories: &'a Repositories) -> Self {
        let (trees, stand_ins, submodules, unreadable_submodules) = Default::default();
        Walker { top, repositories, trees, stand_ins, submodules, unreadable_submodules }
    }

    pub(super) fn walk(&mut self, from: &Place, path: &Path) -> io::Result<Place> {
        let mut place = from.clone();
        self.follow(&mut place, path, &mut 0)?;
        Ok(place)
    }

    pub(super) fn tree(&mut self, folder: &Object) -> io::Result<Arc<Tree>> {
        if let Some(tree) = self.trees.get(&folder.id) {
            return Ok(tree.clone());
        }
        let tree = folder.store.tree(&folder.id)?;
        self.trees.insert(folder.id.clone(), tree.clone());
        Ok(tree)
    }

    /// The version of the whole tree, and that of each submodule that has been entered.
    pub(super) fn versions(&self) -> Vec<Object> {
        let submodules = self.submodules.values().filter_map(|node| match node {
            Node::Folder(version) => Some(version),
            _ => None,
        });
        [&self.top].into_iter().chain(submodules).cloned().collect()
    }

    fn follow(&mut self, place: &mut Place, path: &Path, links: &mut usize) -> io::Result<()> {
        for part in path.components() {
            match part {
                Component::CurDir => {}
                Component::ParentDir if place.path.pop() => _ = place.nodes.pop(),
                Component::ParentDir => {}
                Component::Prefix(_) | Component::RootDir => {
                    place.path.push(part);
                    place.nodes = vec![self.outside_or_top(&place.path)];
                }
                Component::Normal(name) => {
                    let Some(target) = self.step(place, name)? else { continue };
                    *links += 1;
                    if *links > MAX_LINKS {
                        return Err(io::Error::other("its links lead in a circle"));
                    }
                    self.follow(place, &target, links)?;
                }
            }
        }
        Ok(())
    }

    /// Moves `place` down to `name`. If that is a link, it stays where it is, and the link's target is returned.
    fn step(&mut self, place: &mut Place, name: &OsStr) -> io::Result<Option<PathBuf>> {
        let mut path = place.path.join(name);
        let mut node = match place.node() {
            Node::Outside => {
                // The way to the repository may be written in another case, with a short name, or after `\\?\`.
                if HAS_OTHER_SPELLINGS && !path.is_symlink() {
                    path = path.canonical().unwrap_or(path);
                }
                self.outside_or_top(&path)
            }
            Node::Missing | Node::File(_) => Node::Missing,
            Node::Unreadable => {
                self.unreadable_submodules.insert(place.path.clone(), true);
                Node::Missing
            }
            Node::Folder(folder) => {
                let (tree, store) = (self.tree(folder)?, folder.store.clone());
                match tree.get(name).or_else(|| spelled_otherwise(&tree, &place.path, name)) {
                    None => Node::Missing,
                    Some((Kind::File, id)) => Node::File(Object { store, id: id.clone() }),
                    Some((Kind::Folder, id)) => Node::Folder(Object { store, id: id.clone() }),
                    Some((Kind::Submodule, commit)) => self.submodule(&path, commit),
                    Some((Kind::Link, id)) => return store.link_target(id).map(Some),
                }
            }
        };
        if matches!(node, Node::Missing) {
            match self.stand_ins.get(&path) {
                Some(StandIn::Moved(old)) => return Ok(Some(old.clone())),
                Some(StandIn::Today) => node = Node::Outside,
                None => {}
            }
        }
        if matches!(node, Node::Outside)
            && let Ok(target) = path.read_link()
        {
            return Ok(Some(target));
        }
        place.path = path;
        place.nodes.push(node);
        Ok(None)
    }

    fn submodule(&mut self, path: &Path, commit: &OsStr) -> Node {
        let open = || match self.repositories.submodule(path) {
            Ok(store) if store.tree(commit).is_ok() => Node::Folder(Object { store, id: commit.to_owned() }),
            _ => Node::Unreadable,
        };
        self.submodules.entry(path.to_owned()).or_insert_with(open).clone()
    }

    fn outside_or_top(&self, path: &Path) -> Node {
        if path == self.top.store.top() { Node::Folder(self.top.clone()) } else { Node::Outside }
    }
}

/// The entry that is `name` to the file system, where that ignores case or how an accent is encoded.
fn spelled_otherwise<'t>(tree: &'t Tree, folder: &Path, name: &OsStr) -> Option<&'t (Kind, OsString)> {
    let may_be_it = |other: &OsStr| other.eq_ignore_ascii_case(name) || !(name.is_ascii() || other.is_ascii());
    let is_it = |other: &OsStr| same_file::is_same_file(folder.join(other), folder.join(name)).unwrap_or(false);
    tree.iter().find(|(other, _)| may_be_it(other) && is_it(other)).map(|(_, entry)| entry)
}
