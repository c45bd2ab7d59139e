BEGIN TRANSACTION;
CREATE TABLE alembic_version (
	version_num VARCHAR(32) NOT NULL, 
	CONSTRAINT alembic_version_pkc PRIMARY KEY (version_num)
);
INSERT INTO "alembic_version" VALUES('v3.2.0.a');
CREATE TABLE studies (
	study_id INTEGER NOT NULL, 
	study_name VARCHAR(512) NOT NULL, 
	PRIMARY KEY (study_id)
);
INSERT INTO "studies" VALUES(1,'c');
CREATE TABLE study_directions (
	study_direction_id INTEGER NOT NULL, 
	direction VARCHAR(8) NOT NULL, 
	study_id INTEGER NOT NULL, 
	objective INTEGER NOT NULL, 
	PRIMARY KEY (study_direction_id), 
	UNIQUE (study_id, objective), 
	FOREIGN KEY(study_id) REFERENCES studies (study_id)
);
INSERT INTO "study_directions" VALUES(1,'MAXIMIZE',1,0);
CREATE TABLE study_system_attributes (
	study_system_attribute_id INTEGER NOT NULL, 
	study_id INTEGER, 
	"key" VARCHAR(512), 
	value_json TEXT, 
	PRIMARY KEY (study_system_attribute_id), 
	UNIQUE (study_id, "key"), 
	FOREIGN KEY(study_id) REFERENCES studies (study_id)
);
CREATE TABLE study_user_attributes (
	study_user_attribute_id INTEGER NOT NULL, 
	study_id INTEGER, 
	"key" VARCHAR(512), 
	value_json TEXT, 
	PRIMARY KEY (study_user_attribute_id), 
	UNIQUE (study_id, "key"), 
	FOREIGN KEY(study_id) REFERENCES studies (study_id)
);
INSERT INTO "study_user_attributes" VALUES(1,1,'airhockey.comparison','{"format": 1, "variants": {"old": {"behaviors": {"AirHockey": {"trainer_type": "airhockey_ppo", "reward_signals": {"extrinsic": {"gamma": 0.99, "strength": 1.0}}, "max_steps": 4096, "time_horizon": 64, "summary_freq": 2048, "checkpoint_interval": 2048, "keep_checkpoints": 3, "even_checkpoints": false, "threaded": false, "hyperparameters": {"buffer_size": 1024, "update_interval": 0, "batch_size": 512, "num_epoch": 1, "batches_per_epoch": 0, "lambd": 0.95, "epsilon": 0.2, "epsilon_schedule": "linear", "beta": 0.005, "beta_schedule": "linear", "optimizer": "adam", "learning_rate": 0.001, "learning_rate_schedule": "linear", "muon_boost": 1.0, "weight_decay": 0.0, "max_grad_norm": 1.0, "precision": "float32", "actor_layers": [16], "critic_layers": [16], "activation": "relu", "shared_critic": false, "policy_head": "linear", "initial_deviation": 0.3333333333333333, "min_deviation": 0.0, "observation_columns": []}, "network_settings": {"normalize": true}}}, "environment_parameters": {"episode_decisions": 10.0}, "env_settings": {"num_areas": 128, "seed": -1}, "torch_settings": {"device": null}}}, "--seed": 0, "--opponent": {"com": null}, "--trials, --kinds or --games": {"attack": 4, "defence": 4, "shots": 4, "points": 4}, "--scorings": 2, "--eval-set": {}, "--eval-as-trained": false}');
INSERT INTO "study_user_attributes" VALUES(2,1,'airhockey.id','"0c97b865b26640e0ab85ca48b934ca6c"');
CREATE TABLE trial_heartbeats (
	trial_heartbeat_id INTEGER NOT NULL, 
	trial_id INTEGER NOT NULL, 
	heartbeat DATETIME NOT NULL, 
	PRIMARY KEY (trial_heartbeat_id), 
	UNIQUE (trial_id), 
	FOREIGN KEY(trial_id) REFERENCES trials (trial_id)
);
CREATE TABLE trial_intermediate_values (
	trial_intermediate_value_id INTEGER NOT NULL, 
	trial_id INTEGER NOT NULL, 
	step INTEGER NOT NULL, 
	intermediate_value FLOAT, 
	intermediate_value_type VARCHAR(7) NOT NULL, 
	PRIMARY KEY (trial_intermediate_value_id), 
	UNIQUE (trial_id, step), 
	FOREIGN KEY(trial_id) REFERENCES trials (trial_id)
);
CREATE TABLE trial_params (
	param_id INTEGER NOT NULL, 
	trial_id INTEGER, 
	param_name VARCHAR(512), 
	param_value FLOAT, 
	distribution_json TEXT, 
	PRIMARY KEY (param_id), 
	UNIQUE (trial_id, param_name), 
	FOREIGN KEY(trial_id) REFERENCES trials (trial_id)
);
CREATE TABLE trial_system_attributes (
	trial_system_attribute_id INTEGER NOT NULL, 
	trial_id INTEGER, 
	"key" VARCHAR(512), 
	value_json TEXT, 
	PRIMARY KEY (trial_system_attribute_id), 
	UNIQUE (trial_id, "key"), 
	FOREIGN KEY(trial_id) REFERENCES trials (trial_id)
);
CREATE TABLE trial_user_attributes (
	trial_user_attribute_id INTEGER NOT NULL, 
	trial_id INTEGER, 
	"key" VARCHAR(512), 
	value_json TEXT, 
	PRIMARY KEY (trial_user_attribute_id), 
	UNIQUE (trial_id, "key"), 
	FOREIGN KEY(trial_id) REFERENCES trials (trial_id)
);
INSERT INTO "trial_user_attributes" VALUES(1,1,'run','{"name": "old-seed-0", "seed": 0, "status": "finished", "reason": "", "scores": [[2048, "com", "Attack scored", 0.0, 4], [2048, "com", "Defence held", 0.5, 4], [2048, "", "Shots saved", 0.0, 4], [2048, "com", "Points won", 0.0, 4], [2048, "com", "Points lost", 0.75, 4], [2048, "com", "Action change", 0.0006717380352644836, null], [4096, "com", "Attack scored", 0.0, 4], [4096, "com", "Defence held", 0.5, 4], [4096, "", "Shots saved", 0.0, 4], [4096, "com", "Points won", 0.0, 4], [4096, "com", "Points lost", 0.5, 4], [4096, "com", "Action change", 0.0019133266281116418, null]]}');
CREATE TABLE trial_values (
	trial_value_id INTEGER NOT NULL, 
	trial_id INTEGER NOT NULL, 
	objective INTEGER NOT NULL, 
	value FLOAT, 
	value_type VARCHAR(7) NOT NULL, 
	PRIMARY KEY (trial_value_id), 
	UNIQUE (trial_id, objective), 
	FOREIGN KEY(trial_id) REFERENCES trials (trial_id)
);
INSERT INTO "trial_values" VALUES(1,1,0,0.0,'FINITE');
CREATE TABLE trials (
	trial_id INTEGER NOT NULL, 
	number INTEGER, 
	study_id INTEGER, 
	state VARCHAR(8) NOT NULL, 
	datetime_start DATETIME, 
	datetime_complete DATETIME, 
	PRIMARY KEY (trial_id), 
	FOREIGN KEY(study_id) REFERENCES studies (study_id)
);
INSERT INTO "trials" VALUES(1,0,1,'COMPLETE','2027-01-04 21:00:21.641630','2027-01-04 21:00:21.641630');
CREATE TABLE version_info (
	version_info_id INTEGER NOT NULL, 
	schema_version INTEGER, 
	library_version VARCHAR(256), 
	PRIMARY KEY (version_info_id), 
	CHECK (version_info_id=1)
);
INSERT INTO "version_info" VALUES(1,12,'5.1.0');
CREATE UNIQUE INDEX ix_studies_study_name ON studies (study_name);
CREATE INDEX ix_trials_study_id ON trials (study_id);
COMMIT;
