//! The methods that the book studies: batch, stochastic and mini-batch ascent, and Newton's.

use logitbook::prelude::*;

use crate::support::{assert_close, assert_refused, random_data};

fn separated() -> Dataset {
    Dataset::new(
        array![[1.0], [2.0], [4.0], [5.0]],
        array![0.0, 0.0, 1.0, 1.0],
    )
    .unwrap()
}

#[test]
fn every_step_is_run_and_recorded() {
    let data = study_hours();
    let run = gradient_ascent(&data, &array![0.0, 0.0], 0.05, 3000).unwrap();
    assert_eq!((run.status, run.steps()), (Status::Converged, 3000));
    assert_eq!(run.history.thetas[1], array![0.0, 0.05 * 4.25]);
    assert_eq!(
        run.history.costs[7],
        cross_entropy(&data, &run.history.thetas[7]).unwrap()
    );
    assert_eq!(
        gradient_ascent(&data, &array![1.0, 2.0], 0.05, 0)
            .unwrap()
            .theta,
        array![1.0, 2.0]
    );
}

#[test]
fn converged_is_claimed_only_within_a_millionth() {
    let data = study_hours();
    let best = fit(&data).unwrap().theta.to_vec();
    let mut claims = 0;
    for steps in (100..2000).step_by(50) {
        let run = gradient_ascent(&data, &array![0.0, 0.0], 0.05, steps).unwrap();
        if run.status == Status::Converged {
            assert_close(&run.theta, &best, 1e-6);
            claims += 1;
        }
    }
    assert!((5..35).contains(&claims), "{claims}");
    // Steps too small to change ℓ are no sign of convergence.
    assert_eq!(
        gradient_ascent(&data, &array![0.0, 0.0], 1e-30, 10)
            .unwrap()
            .status,
        Status::NotConverged
    );
}

#[test]
fn overflow_stops_at_the_last_finite_model() {
    let (data, start) = (study_hours(), array![0.0, 0.0]);
    for run in [
        gradient_ascent(&data, &start, 1e308, 10),
        stochastic_ascent(&data, &start, Step::Constant(1e308), 10, 1),
    ] {
        let run = run.unwrap();
        assert_eq!(run.status, Status::Overflowed);
        assert_eq!(
            run.log_likelihood,
            log_likelihood(&data, &run.theta).unwrap()
        );
    }
}

#[test]
fn bad_settings_are_refused() {
    let (data, start) = (study_hours(), array![0.0, 0.0]);
    for alpha in [0.0, -1.0, f64::NAN, f64::INFINITY] {
        assert_refused(gradient_ascent(&data, &start, alpha, 1), &["学习率"]);
    }
    let never = Step::Decaying {
        start: 1.0,
        half_life: 0.0,
    };
    assert_refused(
        stochastic_ascent(&data, &start, never, 1, 1),
        &["half_life"],
    );
    assert_refused(
        minibatch_ascent(&data, &start, Step::Constant(0.1), 0, 1, 1),
        &["batch_size"],
    );
    assert_refused(newton(&data, &array![0.0], 1), &["2 个分量"]);
}

#[test]
fn each_row_is_visited_once_in_each_epoch() {
    // Row i alone has feature i, so with tiny steps its weight counts its visits.
    let data = Dataset::new(Array2::eye(10), Array1::ones(10)).unwrap();
    for batch_size in [1, 3, 10, usize::MAX] {
        let run = minibatch_ascent(
            &data,
            &Array1::zeros(11),
            Step::Constant(2e-9),
            batch_size,
            3,
            5,
        )
        .unwrap();
        for (epoch, theta) in run.history.thetas.iter().enumerate() {
            assert_close(theta.slice(s![1..]), &[epoch as f64 * 1e-9; 10], 1e-6);
        }
    }
}

#[test]
fn the_seed_decides_the_run_and_one_batch_is_batch_ascent() {
    let data = random_data(&mut Rng::with_seed(1), 50, 3);
    let (start, step) = (Array1::zeros(4), Step::Constant(0.02));
    let run = |seed| {
        stochastic_ascent(&data, &start, step, 3, seed)
            .unwrap()
            .theta
    };
    assert_eq!(run(1), run(1));
    assert_ne!(run(1), run(2));
    let batch = gradient_ascent(&data, &start, 0.02, 9)
        .unwrap()
        .theta
        .to_vec();
    assert_close(
        &minibatch_ascent(&data, &start, step, 50, 9, 1)
            .unwrap()
            .theta,
        &batch,
        1e-12,
    );
}

#[test]
fn decaying_steps_settle_where_constant_ones_wander() {
    let data = random_data(&mut Rng::with_seed(2), 100, 2);
    let best = fit(&data).unwrap().log_likelihood;
    let gap = |step| {
        best - stochastic_ascent(&data, &Array1::zeros(3), step, 100, 1)
            .unwrap()
            .log_likelihood
    };
    let decaying = Step::Decaying {
        start: 0.5,
        half_life: 1.0,
    };
    assert_eq!(decaying.at(1.0), 0.25);
    assert!(100.0 * gap(decaying) < gap(Step::Constant(0.5)));
}

#[test]
fn newton_takes_the_textbook_step() {
    let (data, start) = (study_hours(), array![0.0, 0.0]);
    let step = solve(
        &hessian(&data, &start).unwrap(),
        &gradient(&data, &start).unwrap(),
    )
    .unwrap();
    let run = newton(&data, &start, 1).unwrap();
    assert_close(&run.theta, &(-step).to_vec(), 1e-12);
    assert_eq!(run.status, Status::NotConverged);
}

#[test]
fn newton_climbs_from_any_start() {
    let mut rng = Rng::with_seed(3);
    let data = random_data(&mut rng, 60, 2);
    let best = fit(&data).unwrap().theta.to_vec();
    for size in [1.0, 10.0, 100.0, 1e3, 1e4, 1e8].repeat(8) {
        let start = Array1::from_shape_simple_fn(3, || size * standard_normal(&mut rng));
        let run = newton(&data, &start, 100).unwrap();
        assert_eq!(run.status, Status::Converged, "from {start}");
        assert_close(&run.theta, &best, 1e-8);
        assert!(
            run.history
                .costs
                .windows(2)
                .all(|pair| pair[1] <= pair[0] * (1.0 + 1e-12))
        );
    }
}

#[test]
fn on_separated_data_the_weights_grow_and_the_status_says_why() {
    let start = array![0.0, 0.0];
    let run = newton(&separated(), &start, 20).unwrap();
    assert_eq!((run.status, run.steps()), (Status::Separated, 20));
    assert!(
        run.history
            .thetas
            .windows(2)
            .all(|pair| pair[1][1] > pair[0][1])
    );
    assert_eq!(
        newton(&separated(), &start, 0).unwrap().status,
        Status::Separated
    );
    assert_eq!(
        newton(&separated(), &start, 5000).unwrap().status,
        Status::Separated
    );
    assert_eq!(
        gradient_ascent(&separated(), &start, 0.1, 500)
            .unwrap()
            .status,
        Status::Separated
    );
}
