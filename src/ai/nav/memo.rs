//! A few values, each made when it is first asked for. Readers on any thread take no lock.

use std::sync::OnceLock;

pub(crate) struct Memo<K, V>(OnceLock<Box<(K, V, Self)>>);

impl<K, V> Default for Memo<K, V> {
    fn default() -> Self {
        Self(OnceLock::new())
    }
}

impl<K: Copy + PartialEq, V> Memo<K, V> {
    #[inline]
    pub(crate) fn get_or(&self, key: K, make: impl Fn() -> V) -> &V {
        let mut memo = self;
        loop {
            let (own, value, rest) = &**memo.0.get_or_init(|| Box::new((key, make(), Self::default())));
            if *own == key {
                return value;
            }
            memo = rest;
        }
    }

    pub(crate) fn iter(&self) -> impl Iterator<Item = (K, &V)> {
        std::iter::successors(self.0.get(), |entry| entry.2.0.get()).map(|entry| (entry.0, &entry.1))
    }

    pub(crate) fn map(&self, edit: impl Fn(K, &V) -> V) -> Self {
        let new = Self::default();
        self.iter().for_each(|(key, value)| _ = new.get_or(key, || edit(key, value)));
        new
    }
}
