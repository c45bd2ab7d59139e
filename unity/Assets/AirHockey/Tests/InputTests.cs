using System.Collections.Generic;
using System.Globalization;
using System.Threading;
using AirHockey.Core;
using NUnit.Framework;

namespace AirHockey.Tests
{
    /// <summary>What trainers, command lines and people hand in.</summary>
    [TestFixture]
    public class InputTests
    {
        [TestCase("reward_gaol", 1f)]
        [TestCase("drive_scale", 2f)]
        [TestCase("episode_decisions", 10.5f)]
        [TestCase("reward_goal", float.NaN)]
        public void ABadConstantIsRefusedByName(string name, float value)
        {
            var error = Assert.Throws<UserError>(() => GameSettings.Draw(new[] { name }, _ => value));
            Assert.That(error.Message.Contains(name));
        }

        [TestCase("restitution_scale", 1.11f, 1.11)]
        [TestCase("evaluation_seed", 16777215f, 16777215.0)]
        public void AConstantArrivesAsItWasTyped(string name, float sent, double typed) =>
            Assert.AreEqual(typed, GameSettings.Draw(new[] { name }, _ => sent)[name]);

        [TestCase("drive_scale", 2f, 1.5)]
        [TestCase("episode_decisions", 10.7f, 11.0)]
        public void ASamplersDrawIsBroughtIntoRange(string name, float first, double expected)
        {
            var draws = new Queue<float>(new[] { first, 1f });
            Assert.AreEqual(expected, GameSettings.Draw(new[] { name }, _ => draws.Dequeue())[name]);
        }

        [Test]
        public void ABatchIsReadFromAmongUnitysOwnOptions()
        {
            TrialPlan plan = TrialPlan.Parse(
                "Sim -batchmode --opponent self -logFile - --kinds shots,game --trials 3 --seed 7".Split(' '));
            Assert.AreEqual((Control.Arm, 3, 7), (plan.Opponent, plan.Trials, plan.Seed));
            Assert.AreEqual(new[] { Kind.Shots, Kind.Game }, plan.Kinds);
        }

        [TestCase(Control.Arm, 0)]
        [TestCase(Control.Striker, 5)]
        [TestCase(Control.Absent, 6)]
        [TestCase(Control.Pointer, 7)]
        [TestCase(Control.Amateur, 8)]
        public void AControlKeepsTheNumberThatScenesSave(Control control, int saved) =>
            Assert.AreEqual(saved, (int)control);

        [TestCase("--trails 5", "--trails")]
        [TestCase("--trials 0", "--trials")]
        [TestCase("--trials", "needs a value")]
        [TestCase("--records --seed 1", "needs a value")]
        [TestCase("--kinds attack,defense", "defense")]
        [TestCase("--opponent person", "person")]
        [TestCase("--set sensing_delay", "NAME=NUMBER")]
        [TestCase("--set sensing_noise=0,05", "NAME=NUMBER")]
        [TestCase("--set sensing_delay=1 reward_goal=2", "reward_goal")]
        public void ABadBatchIsRefusedByName(string line, string named)
        {
            var error = Assert.Throws<UserError>(() => TrialPlan.Parse(line.Split(' ')));
            Assert.That(error.Message.Contains(named));
        }

        [Test]
        public void ARecordKeepsANameAsTextInAnyLocale()
        {
            var table = new Table { PuckX = -1.5 };
            var person = new Contestant("a\"\\\n", Control.Pointer, human: true);
            var commas = (CultureInfo)CultureInfo.InvariantCulture.Clone();
            commas.NumberFormat.NumberDecimalSeparator = ",";
            CultureInfo usual = Thread.CurrentThread.CurrentCulture;
            Thread.CurrentThread.CurrentCulture = commas;
            string line = new TrialRecord(table).ToJson(0, Contestant.Script(Control.Idle), person, "s");
            Thread.CurrentThread.CurrentCulture = usual;
            Assert.That(line.Contains("\"frames\":[[-1.5,"));
            Assert.That(line.Contains("\"a\\u0022\\u005c\\u000a\""));
        }
    }
}
