//! Orders and cycles among types. Nothing recurses, because a chain of types may be of any length.

/// For each node, the nodes that it points to.
pub type Edges = [Vec<usize>];

/// The nodes reached from `roots`, each after those that it points to, as far as cycles allow.
pub fn postorder(edges: &Edges, roots: impl IntoIterator<Item = usize>) -> Vec<usize> {
    let (mut seen, mut order) = (vec![false; edges.len()], Vec::new());
    for root in roots {
        visit(edges, root, &mut seen, |node| order.push(node));
    }
    order
}

/// A label for each node. Two nodes have the same one if each reaches the other.
pub fn components(edges: &Edges) -> Vec<usize> {
    let mut reversed = vec![Vec::new(); edges.len()];
    for (from, targets) in edges.iter().enumerate() {
        for &to in targets {
            reversed[to].push(from);
        }
    }
    let (mut seen, mut labels) = (vec![false; edges.len()], vec![0; edges.len()]);
    for root in postorder(edges, 0..edges.len()).into_iter().rev() {
        visit(&reversed, root, &mut seen, |node| labels[node] = root);
    }
    labels
}

fn visit(edges: &Edges, root: usize, seen: &mut [bool], mut finish: impl FnMut(usize)) {
    let mut is_new = |node: usize| !std::mem::replace(&mut seen[node], true);
    let mut path = Vec::from_iter(is_new(root).then(|| (root, edges[root].iter())));
    while let Some((node, targets)) = path.last_mut() {
        match targets.find(|&&target| is_new(target)) {
            Some(&target) => path.push((target, edges[target].iter())),
            None => {
                finish(*node);
                path.pop();
            }
        }
    }
}
