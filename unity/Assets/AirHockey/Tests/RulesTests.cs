using System;
using AirHockey.Core;
using NUnit.Framework;

namespace AirHockey.Tests
{
    [TestFixture]
    public class RulesTests
    {
        const double Close = 1e-9;

        static Table Start(Kind kind, Control far = Control.Com, long number = 0)
        {
            var table = new Table();
            Serves.StartEpisode(table, GameSettings.ForTrials(kind, 0), number, far: far);
            return table;
        }

        /// <summary>A decision in which the puck only goes to this place.</summary>
        static (double near, double far) MovePuck(Table table, double x, double y)
        {
            Decision.Begin(table, new Orders());
            (table.PuckX, table.PuckY) = (x, y);
            Referee.Watch(table);
            return Decision.Finish(table);
        }

        [Test]
        public void RandomStreamIsSplitMix64()
        {
            var stream = new RandomStream();
            Assert.AreEqual(0xE220A8397B1DCDAF, stream.NextBits());
            Assert.AreEqual(0x6E789E6AA1B965F4UL, stream.NextBits());
        }

        [TestCase(-9.0, 0.0)]
        [TestCase(-3.0, 4.0)]
        [TestCase(-10.4, -5.4)]
        public void JointAnglesPutTheMalletWhereAsked(double x, double y)
        {
            var side = new Side();
            var (shoulder, elbow) = Kinematics.JointAngles(x, y);
            Kinematics.PlaceArm(side, shoulder, elbow);
            Assert.That(Geometry.Length(side.X - x, side.Y - y), Is.EqualTo(0).Within(Close));
        }

        [Test]
        public void BothSidesSeeAMirroredTableAlike()
        {
            Table table = Start(Kind.Points, Control.Arm);
            float[] near = new float[Spec.ObservationSize], far = new float[Spec.ObservationSize];
            (table.PuckX, table.PuckY, table.PuckVx, table.PuckVy) = (-4, 1, 10, -20);
            Observations.Observe(table, table.Near, near);
            (table.PuckX, table.PuckY, table.PuckVx, table.PuckVy) = (4, -1, -10, 20);
            Observations.Observe(table, table.Far, far);
            Assert.AreEqual(near, far);
            Assert.AreEqual(0.7f, near[(int)Observation.PuckX]);
        }

        [Test]
        public void AMalletAtARailSlidesAlongIt()
        {
            Table table = Start(Kind.Points);
            Side side = table.Near;
            var (shoulder, elbow) = Kinematics.JointAngles(-6, Spec.MalletMaxY);
            Kinematics.PlaceArm(side, shoulder, elbow);
            side.ShoulderCommand = 1;
            Limits.Steer(table, side);
            var (vx, vy) = Kinematics.MalletVelocity(side, side.ShoulderDrive, side.ElbowDrive);
            Assert.That(vy, Is.EqualTo(0).Within(Close));
            Assert.That(vx, Is.LessThan(-1));
        }

        [Test]
        public void AFreePuckIsHeldToItsTopSpeedAndInsideTheRails()
        {
            Table table = Start(Kind.Points);
            (table.LastPuckX, table.LastPuckY) = (0, 5.55);
            (table.PuckX, table.PuckY, table.PuckVx, table.PuckVy) = (0, 5.95, 0, 80);
            Limits.ConfinePuck(table);
            Assert.That(table.PuckY, Is.EqualTo(5.6).Within(Close));
            Assert.That(table.PuckVy, Is.EqualTo(40).Within(Close));
        }

        [Test]
        public void UnderTheSignRuleTheLastRewardIsForTheGoalAlone()
        {
            var table = new Table();
            Serves.StartEpisode(table, new GameSettings(), 0, far: Control.Arm, signRule: true);
            var (near, far) = MovePuck(table, 11.1, 0);
            Assert.AreEqual(Ending.Goal, table.Ending);
            Assert.AreEqual(new GameSettings()["reward_goal"], near);
            Assert.AreEqual(-near, far);
            Assert.AreEqual("won", TrialRecord.Outcome(table));
        }

        [Test]
        public void AnAttackFailsWhenThePuckComesBack()
        {
            Table table = Start(Kind.Attack);
            MovePuck(table, 1, 0);
            Assert.AreEqual(Ending.Playing, table.Ending);
            MovePuck(table, -1, 0);
            Assert.AreEqual(Ending.Returned, table.Ending);
            Assert.AreEqual("failure", TrialRecord.Outcome(table));
        }

        [Test]
        public void ADefenceIsVoidIfThePuckNeverComes()
        {
            Table table = Start(Kind.Defence, Control.Idle);
            while (table.Ending == Ending.Playing)
                MovePuck(table, 5, 0);
            Assert.AreEqual(Spec.EpisodeDecisions, table.Decisions);
            Assert.AreEqual("void", TrialRecord.Outcome(table));
        }

        [Test]
        public void ThreeFaultsCostAGoal()
        {
            Table table = Start(Kind.Game, Control.Idle);
            // The serve passes with each fault, so the near side's third is the fifth in all.
            for (int decision = 0; decision < 5 * Spec.StallDecisions; decision++)
                MovePuck(table, table.PuckX, table.PuckY);
            Assert.AreEqual((0, 1), (table.Near.Score, table.Far.Score));
            Assert.That(table.PuckX, Is.LessThan(0));
        }

        [TestCase(5.9, true)]
        [TestCase(6.1, false)]
        public void ComChasesOnlyAPuckWithinRange(double distance, bool chases)
        {
            Table table = Start(Kind.Points);
            (table.PuckX, table.PuckY) = (9 - distance, 0);
            Decision.Begin(table, new Orders());
            Assert.That(table.Far.TargetX, Is.EqualTo(chases ? distance - 9 : -9).Within(Close));
        }

        [TestCase(8.9, 5.0)]
        [TestCase(2.0, 60.0)]
        public void APersonsMalletHasTheSpeedOfTheHand(double pointerX, double speed)
        {
            var person = new Contestant("a", Control.Pointer, human: true);
            var plan = new TrialPlan { Opponent = Control.Pointer };
            var series = new TrialSeries(plan, person, person, null, _ => { }) { Pointer = (pointerX, 0) };
            var (table, orders) = (new Table(), new Orders());
            Assert.That(series.TryStart(table, true) && series.TryDecide(table, orders));
            Decision.Begin(table, orders);
            Decision.BeforePhysics(table);
            Assert.That(table.Far.Vx, Is.EqualTo(speed).Within(Close));
        }

        [Test]
        public void AnActionThatIsNotANumberIsRefused() => Assert.Throws<UserError>(
            () => Decision.Begin(Start(Kind.Points), new Orders { Near = (double.NaN, 0) }));

        [Test]
        public void EveryRewardTermHasATwin()
        {
            Table table = Start(Kind.Points);
            foreach (Reward term in Enum.GetValues(typeof(Reward)))
                Assert.That(Math.Abs(Rewards.Term(table, table.Near, term)), Is.LessThanOrEqualTo(1));
        }
    }
}
