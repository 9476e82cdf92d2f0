//! Matches orders to buy and to sell, by price and then by age.

mod harness;
use harness::{below, report};

#[stipula::contracts]
pub mod market {
    use std::collections::VecDeque;

    #[derive(Clone, Copy)]
    pub struct Order {
        pub id: u32,
        pub buys: bool,
        pub price: u32,
        pub amount: u32,
    }

    struct Level {
        price: u32,
        orders: VecDeque<Order>,
    }

    /// The best price comes last.
    #[derive(Default)]
    struct Side {
        levels: Vec<Level>,
    }

    impl Side {
        fn rest(&mut self, order: Order) {
            let is_worse = |level: &Level| if order.buys { level.price < order.price } else { level.price > order.price };
            let at = self.levels.partition_point(is_worse);
            if self.levels.get(at).is_none_or(|level| level.price != order.price) {
                self.levels.insert(at, Level { price: order.price, orders: VecDeque::new() });
            }
            self.levels[at].orders.push_back(order);
        }

        fn fill(&mut self, order: &mut Order) -> u64 {
            let mut turnover = 0;
            while order.amount > 0 {
                let Some(level) = self.levels.last_mut() else { break };
                if if order.buys { level.price > order.price } else { level.price < order.price } {
                    break;
                }
                let oldest = level.orders.front_mut().unwrap();
                let amount = oldest.amount.min(order.amount);
                oldest.amount -= amount;
                order.amount -= amount;
                turnover += amount as u64 * level.price as u64;
                if oldest.amount == 0 {
                    level.orders.pop_front();
                }
                if level.orders.is_empty() {
                    self.levels.pop();
                }
            }
            turnover
        }
    }

    pub fn trade(orders: &[Order]) -> u64 {
        let (mut bids, mut asks, mut turnover) = (Side::default(), Side::default(), 0);
        for &(mut order) in orders {
            let (own, other) = if order.buys { (&mut bids, &mut asks) } else { (&mut asks, &mut bids) };
            turnover += other.fill(&mut order);
            if order.amount > 0 {
                own.rest(order);
            }
        }
        turnover
    }
}

fn main() {
    let seed = &mut 5;
    let order = |id| {
        let buys = below(seed, 2) == 0;
        let price = if buys { 980 } else { 995 } + below(seed, 30) as u32;
        market::Order { id, buys, price, amount: 1 + below(seed, 100) as u32 }
    };
    let orders: Vec<_> = (0..30_000).map(order).collect();
    report("order_book", (), |_| market::trade(&orders));
}
